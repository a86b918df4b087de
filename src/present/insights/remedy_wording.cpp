#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/ranges.hpp"
#include "present/insights/recipe_lines.hpp"
#include "present/insights/remedy_texts.hpp"
#include "present/insights/wording.hpp"
#include "present/sentences/pipeline.hpp"
#include "present/sentences/tuning.hpp"
#include "present/sentences/what_if.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace wording {
namespace {

std::string time_cost(double added_share) {
  const long percent = std::lround(100 * added_share);
  if (percent == 0) return "About the same time";
  return fmt::format("About {}% {} time", std::abs(percent), percent > 0 ? "more" : "less");
}

struct BatchWords {
  /// For a sentence, and for a line of code.
  std::string change;
  std::string size = "2 * batch_size";
};

BatchWords batch_words(const Remedy& remedy) {
  if (remedy.kind != Remedy::Kind::SmallerMicroBatch) return {};
  const double scale = remedy.changes.front().scale;
  if (const std::optional<std::int64_t> today = remedy.micro_batch_size) {
    const std::int64_t size = std::llround(scale * static_cast<double>(*today));
    return {fmt::format("{} in place of {}", size, *today), std::to_string(size)};
  }
  return {fmt::format("{:.3g} times today's", scale),
          fmt::format("round(batch_size * {:.3g})", scale)};
}

/// The figures are those of the finding's own tile, so that they subtract.
std::string saving_of(const Remedy::Trial& trial) {
  std::string text =
      fmt::format("An estimated {} off tile {}'s live peak of {}, which leaves {}.",
                  format_bytes(trial.tile_before - trial.tile_after), trial.tile.value,
                  format_bytes(trial.tile_before), format_bytes(trial.tile_after));
  if (trial.peak_after.value > trial.tile_after)
    text += fmt::format(" The highest is then tile {}'s, of {}.", trial.worst_tile.value,
                        format_bytes(trial.peak_after.value));
  text += fmt::format(" After compiling, expect the highest to be {}.",
                      bytes_range_text(trial.peak_after));
  constexpr std::array verdicts{" That alone is not enough to fit.", " It may then fit.",
                                " It is then likely to fit."};
  return trial.fits_today ? text : text + verdicts.at(static_cast<std::size_t>(trial.verdict));
}

std::string gain_of(const Remedy& remedy, std::optional<double> clock_hz) {
  if (remedy.most_cycles_saved) {
    const char* basis = remedy.kind == Remedy::Kind::AccumulateMore
                            ? "for as many samples as all these runs have"
                            : "over all runs";
    std::string text =
        fmt::format("At most {} {}.", format_duration(*remedy.most_cycles_saved, clock_hz), basis);
    if (remedy.trial)
      text += fmt::format(" It is likely to fit, with a live peak of about {}.",
                          format_bytes(remedy.trial->peak_after.value));
    return text;
  }
  if (!remedy.trial) {
    if (!remedy.changes.empty()) return "Not tried: that takes all lowered variables.";
    if (!remedy.cause_bytes) return {};
    return fmt::format("Only compiling can tell. It acts on {} of the tile.",
                       format_bytes(*remedy.cause_bytes));
  }
  const Remedy::Trial& trial = *remedy.trial;
  const std::string peak = format_bytes(trial.peak_after.value);
  if (remedy.kind == Remedy::Kind::MoreIpus) {
    return fmt::format("With every remedy that can be tried, tile {} would still peak at about {}.",
                       trial.worst_tile.value, peak);
  }
  if (remedy.kind == Remedy::Kind::LargerMicroBatch)
    return fmt::format("Twice the batch is likely to fit, with a live peak of about {}.", peak);
  return saving_of(trial);
}

Advice::Brief brief_of(const Remedy& remedy) {
  const RemedyText& text = text_of(remedy.kind);
  Advice::Brief brief{std::string(text.title), "Only compiling can tell", std::string(text.cost)};
  if (brief.cost.ends_with('.')) brief.cost.pop_back();
  if (remedy.kind == Remedy::Kind::MoreIpus) {
    brief.gain = "Room for the model";
    if (remedy.plan && remedy.plan->best)
      brief.gain = "Likely to fit on " + format_count(remedy.plan->ipus, "IPU");
  }
  if (!remedy.trial || remedy.changes.empty()) return brief;
  const Remedy::Trial& trial = *remedy.trial;
  constexpr std::array verdicts{"not enough", "may fit", "likely to fit"};
  brief.gain = fmt::format("About {} less: {}", format_bytes(trial.tile_before - trial.tile_after),
                           verdicts.at(static_cast<std::size_t>(trial.verdict)));
  if (const std::optional<AddedCycles>& added = trial.added_cycles; added && added->value != 0)
    brief.cost = time_cost(ratio(added->value, added->todays_cycles));
  return brief;
}

Advice::Brief brief_of(const Candidate& candidate) {
  Advice::Brief brief{"Tuned settings",
                      fmt::format("About {} needed: {}", format_bytes(candidate.tile_bytes.value),
                                  candidate.is_likely_to_fit() ? "likely to fit" : "may fit"),
                      "Speed not known"};
  if (const std::optional<Ranged<double>>& speedup = candidate.speedup)
    brief.cost = time_cost((1 / speedup->value) - 1);
  return brief;
}

Advice tuned_advice(const Remedy& remedy, const Remedy::Tuned& tuned) {
  const auto& [program, candidate] = tuned;
  return {.kind = std::string(text_of(remedy.kind).key),
          .action = changes_text(program, candidate.settings),
          .lines = settings_code(program, candidate.settings),
          .gain = memory_text(program, candidate),
          .cost = speed_text(program, candidate) +
                  fmt::format(
                      " No others that are likely to fit are expected to be over {:.0f}% faster.",
                      100 * most_speed_forgone),
          .changes = remedy.trial ? remedy.changes : std::vector<Change>(),
          .trial = remedy.trial,
          .tuned = tuned,
          .brief = brief_of(candidate)};
}

}  // namespace

Advice word(const Remedy& remedy, const Setup& setup, std::optional<double> clock_hz) {
  if (remedy.tuned) return tuned_advice(remedy, *remedy.tuned);
  const RemedyText& text = text_of(remedy.kind);
  const BatchWords batch = batch_words(remedy);
  std::vector<std::string> names = each_of(remedy.changes, &Change::pattern);
  Advice advice{
      .kind = std::string(text.key),
      .action = filled(filled(text.action, "{batch}", batch.change), "{names}",
                       fmt::format("{}", fmt::join(names, ", "))),
      .gain = gain_of(remedy, clock_hz),
      .cost = std::string(text.cost),
      .brief = brief_of(remedy),
  };
  if (remedy.trial && !remedy.changes.empty()) {
    advice.changes = remedy.changes;
    advice.trial = remedy.trial;
  }
  if (const Recipe* recipe = recipe_for(remedy.kind, setup)) {
    advice.lines = lines_of(
        *recipe,
        {.size = batch.size, .memory_proportion = remedy.memory_proportion, .ipus = remedy.ipus});
    advice.checked_in = recipe->checked_in;
  }
  if (takes_custom_operation(remedy.kind, setup))
    advice.action +=
        " Your framework has no setting for that: it takes a custom operation, written in Poplar.";
  if (remedy.plan && remedy.plan->best) {
    advice.action += " " + split_text(*remedy.plan->best);
    advice.lines = split_code(*remedy.plan->costs, *remedy.plan->best);
    advice.checked_in.clear();
    advice.gain += (advice.gain.empty() ? "" : " ") + plan_verdict(*remedy.plan);
    if (remedy.kind == Remedy::Kind::BalanceStages && remedy.plan->gain_cycles() > 0)
      advice.cycles_saved = remedy.plan->gain_cycles();
  }
  for (std::size_t index = 0; index < remedy.parts.size(); ++index) {
    const Advice part = word(remedy.parts[index], setup, clock_hz);
    advice.action += fmt::format(" ({}) {}", index + 1, part.action);
    append(advice.lines, part.lines);
    if (!part.cost.empty())
      advice.cost += fmt::format("{}({}) {}", advice.cost.empty() ? "" : " ", index + 1, part.cost);
  }
  if (advice.trial && advice.trial->added_cycles) {
    // What a change for speed does to the time is its gain.
    std::string& sentence = advice.trial->saves < 0 ? advice.gain : advice.cost;
    sentence += " " + added_cycles_text(*advice.trial->added_cycles);
  }
  return advice;
}

std::string word(const Tradeoff& tradeoff, std::optional<double> clock_hz) {
  const std::string lost =
      fmt::format("syncs, uneven steps and the exchanges of products already cost {} over all runs",
                  format_duration(tradeoff.cycles, clock_hz));
  if (tradeoff.shrinks) {
    return fmt::format(
        "Memory and speed pull apart here: cutting the micro batch saves {}, but leaves less "
        "work in each step, where {}. Fitting comes first.",
        format_bytes(tradeoff.bytes), lost);
  }
  return fmt::format(
      "Memory and speed pull apart here: {}, which more samples in each step would ease, but twice "
      "as many would raise the live peak to about {}, and may not fit.",
      lost, format_bytes(tradeoff.bytes));
}

}  // namespace wording

std::string Advice::text() const {
  if (lines.empty()) return action;
  return fmt::format("{} In code: {}", action, fmt::join(lines, "; "));
}

}  // namespace tilescope
