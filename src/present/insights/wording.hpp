#pragma once

#include "present/insights/insights.hpp"

// Each gives a finding its rule's name, its title, message and evidence, and the advice for when it
// has no remedy.
namespace tilescope::wording {

struct Context {
  const Report& report;
  const Observation& observation;
  const RunClock& run;
  /// Otherwise no remedy has been tried.
  bool is_complete = true;

  /// For a finding about memory whose remedies come from a what-if.
  [[nodiscard]] std::string why_no_remedy() const;
};

void word(const figures::Capacity& figures, const Context& context, Finding& finding);
void word(const figures::Gaps& figures, const Context& context, Finding& finding);
void word(const figures::OutsideRegion& figures, const Context& context, Finding& finding);
void word(const figures::CostliestType& figures, const Context& context, Finding& finding);
void word(const figures::UnevenMapping& figures, const Context& context, Finding& finding);
void word(const figures::LiveAtPeak& figures, const Context& context, Finding& finding);
void word(const figures::Overhead& figures, const Context& context, Finding& finding);
void word(const figures::Profiling& figures, const Context& context, Finding& finding);
void word(const figures::LedgerCause& figures, const Context& context, Finding& finding);
void word(const figures::SampledHostWaits& figures, const Context& context, Finding& finding);
void word(const figures::IdleStages& figures, const Context& context, Finding& finding);
void word(const figures::TransferBoundLayers& figures, const Context& context, Finding& finding);
void word(const figures::SlowLayer& figures, const Context& context, Finding& finding);
void word(const figures::LongestLayer& figures, const Context& context, Finding& finding);
void word(const figures::LargestShare& figures, const Context& context, Finding& finding);
void word(const figures::ModelOperators& figures, const Context& context, Finding& finding);
void word(const figures::VariableBuffer& figures, const Context& context, Finding& finding);

/// What makes a SigmaStar operator of this type cheaper. Empty for a type with no advice of its
/// own.
std::string advice_for_operator(std::string_view type);

Advice word(const Remedy& remedy, const Setup& setup, std::optional<double> clock_hz);
std::string word(const Tradeoff& tradeoff, std::optional<double> clock_hz);

/// Adds a line of evidence for each thing that the observation cites.
void list_cited(const Observation& observation, Finding& finding);

}  // namespace tilescope::wording
