// What a change did, in a few sentences.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ratio.hpp"
#include "tilescope/core/table.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/comparison.hpp"

namespace tilescope {
namespace {

/// "a, b and c"
std::string listed_with_and(std::vector<std::string> items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  const std::string last = items.back();
  items.pop_back();
  return fmt::format("{} and {}", fmt::join(items, ", "), last);
}

/// "4,512 cycles (0.24%)"
std::string size_of_change(std::int64_t before, std::int64_t after, const char* unit) {
  const std::int64_t size = std::abs(after - before);
  const double share = 100 * ratio(size, before);
  return fmt::format("{} ({:.{}f}%)", format_count(size, unit), share, share < 1 ? 2 : 1);
}

std::string parameters_sentence(const ChangeOutcome& outcome) {
  constexpr std::size_t most_named = 4;
  constexpr std::size_t longest_value = 40;
  if (outcome.parameters.empty()) {
    const auto has_any = [](const Totals& side) {
      return side.parameters && (side.bytes_per_tile || !side.parameters->empty());
    };
    return has_any(outcome.a) && has_any(outcome.b)
               ? "No recorded parameter differs."
               : "The parameters of the two are not both recorded.";
  }
  const auto shown = [](const std::optional<std::string>& value) {
    if (!value) return std::string("unset");
    return value->size() > longest_value ? std::string("a long value") : *value;
  };
  std::vector<std::string> named;
  for (const ChangedOption& parameter : outcome.parameters) {
    if (named.size() == most_named) {
      named.push_back(
          format_count(std::ssize(outcome.parameters) - std::ssize(named), "other parameter") +
          " changed");
      break;
    }
    named.push_back(fmt::format("{} went from {} to {}", parameter.name, shown(parameter.a),
                                shown(parameter.b)));
  }
  return "From A to B, " + listed_with_and(named) + ".";
}

std::string causes_clause(const ChangeOutcome& outcome, Grouping grouping) {
  std::vector<std::string> causes;
  for (const GroupChange& cause : outcome.causes(grouping)) {
    causes.push_back(fmt::format("{} ({})", with_short_names(cause.name),
                                 display_text(cause.delta(), Unit::CountDifference)));
  }
  return causes.empty() ? "" : ", mostly in " + listed_with_and(causes);
}

std::string memory_sentence(const ChangeOutcome& outcome) {
  const std::optional<bool> a_fits = outcome.a.fits();
  const std::optional<bool> b_fits = outcome.b.fits();
  for (const Totals* side : {&outcome.a, &outcome.b}) {
    const std::optional<Absence>& absence = side->memory_absence;
    if (absence && absence->kind == Absence::Kind::Unreadable)
      return "Memory cannot be compared. " + absence->message();
  }
  if (!a_fits && !b_fits) return "Memory was not captured.";
  if (!a_fits || !b_fits) {
    return fmt::format("{} {}; the other has no figures for memory.", a_fits ? 'A' : 'B',
                       a_fits.value_or(b_fits.value_or(false)) ? "fits" : "does not fit");
  }
  std::string text = *a_fits ? "Both fit" : "Neither fits";
  if (a_fits != b_fits) text = *b_fits ? "B fits, and A does not" : "A fits, but B does not";
  const Bytes before = outcome.a.worst_tile_bytes.value_or(0);
  const Bytes after = outcome.b.worst_tile_bytes.value_or(0);
  if (before == after) return text + ", and the fullest tile is unchanged.";
  return fmt::format("{}: the fullest tile {} by {}{}.", text, after > before ? "grew" : "shrank",
                     size_of_change(before, after, "byte"),
                     causes_clause(outcome, Grouping::Roles));
}

/// Types of operation that only one side has.
std::string replacement_sentence(const ChangeOutcome& outcome) {
  constexpr std::size_t most_named = 3;
  const auto types = outcome.groups.find(Grouping::Types);
  if (types == outcome.groups.end()) return {};
  std::vector<std::string> gone;
  std::vector<std::string> added;
  for (const GroupChange& change : types->second) {
    if (!change.b && gone.size() < most_named) gone.push_back(with_short_names(change.name));
    if (!change.a && added.size() < most_named) added.push_back(with_short_names(change.name));
  }
  if (gone.empty() && added.empty()) return {};
  if (gone.empty()) return " Only B has " + listed_with_and(added) + ".";
  if (added.empty()) return " Only A has " + listed_with_and(gone) + ".";
  return fmt::format(" {} gave way to {}.", listed_with_and(gone), listed_with_and(added));
}

std::string time_sentences(const ChangeOutcome& outcome) {
  if (!outcome.run) return "Time is not compared, since they do not both have a whole run.";
  const RunPair::Side& a = outcome.run->a;
  const RunPair::Side& b = outcome.run->b;
  std::string text = "The device takes the same cycles per run.";
  if (a.device_cycles != b.device_cycles) {
    text = fmt::format("The device got {} by {} per run{}.",
                       b.device_cycles > a.device_cycles ? "slower" : "faster",
                       size_of_change(a.device_cycles, b.device_cycles, "cycle"),
                       causes_clause(outcome, Grouping::Types));
  }
  text += replacement_sentence(outcome);
  const Cycles waiting = (b.cycles - b.device_cycles) - (a.cycles - a.device_cycles);
  if (waiting != 0) {
    text += fmt::format(" Apart from that, waiting for the host {} by {} per run.",
                        waiting > 0 ? "rose" : "fell", format_count(std::abs(waiting), "cycle"));
  }
  return text;
}

}  // namespace

std::string_view title_of(Grouping grouping) {
  constexpr std::array<std::string_view, grouping_count> titles{"By operation type", "By layer",
                                                                "Fullest tile by role"};
  return titles.at(static_cast<std::size_t>(grouping));
}

std::string verdict_of(const ChangeOutcome& outcome) {
  std::vector<std::string> sentences{parameters_sentence(outcome), memory_sentence(outcome),
                                     time_sentences(outcome)};
  // What is known comes before what is missing.
  if (!outcome.a.fits() && !outcome.b.fits()) std::ranges::reverse(sentences);
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace tilescope
