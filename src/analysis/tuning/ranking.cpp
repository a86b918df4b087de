#include "analysis/tuning/ranking.hpp"

#include "core/ranges.hpp"

namespace tilescope {
namespace {

constexpr double least_chance_to_beat_best = 0.05;
/// While nothing is known to fit, a long shot is still worth a trial.
constexpr double least_chance_to_be_first = 0.02;

/// What is certain goes before what is only predicted to be as fast.
double ranked_speed(const RatedCandidate& rated) {
  return rated.candidate.is_compiled ? rated.speed * least_worthwhile_speedup : rated.speed;
}

/// It is as fast and as likely to fit, and needs about as little.
bool beats(const RatedCandidate& a, const RatedCandidate& b) {
  const Candidate& own = a.candidate;
  const Candidate& other = b.candidate;
  return ranked_speed(a) >= ranked_speed(b) && own.chance_to_fit >= other.chance_to_fit &&
         ratio(own.tile_bytes.value, other.tile_bytes.value) <= 1.02;
}

/// It is nearly as fast, and so much likelier to fit that the other is not worth its risk.
bool is_better_bet(const RatedCandidate& safer, const RatedCandidate& faster) {
  constexpr double most_forgone = 1.06;
  // What offloading costs is only assumed, so it is never advised merely to be safe.
  if (safer.candidate.settings.offloads_state && !faster.candidate.settings.offloads_state)
    return false;
  return safer.speed < faster.speed && faster.speed <= safer.speed * most_forgone &&
         safer.speed * safer.candidate.chance_to_fit >
             faster.speed * faster.candidate.chance_to_fit;
}

}  // namespace

std::vector<Candidate> worth_listing(std::vector<RatedCandidate> all) {
  constexpr std::size_t most_listed = 20;
  constexpr std::size_t most_too_large = 3;
  const auto is_too_large = [](const RatedCandidate& rated) { return !rated.candidate.may_fit(); };
  if (std::ranges::all_of(all, is_too_large)) {
    std::ranges::stable_sort(
        all, {}, [](const RatedCandidate& rated) { return rated.candidate.tile_bytes.value; });
    return each_of(first_few(all, most_too_large), &RatedCandidate::candidate);
  }
  std::erase_if(all, is_too_large);
  std::ranges::stable_sort(all, std::greater(), [](const RatedCandidate& rated) {
    return std::pair(ranked_speed(rated), rated.candidate.chance_to_fit);
  });
  std::vector<RatedCandidate> listed;
  for (const RatedCandidate& rated : all) {
    const bool is_beaten = std::ranges::any_of(
        listed, [&](const RatedCandidate& other) { return beats(other, rated); });
    if (!is_beaten || rated.candidate.is_compiled) listed.push_back(rated);
  }
  std::vector<RatedCandidate> likely;
  std::vector<RatedCandidate> possible;
  for (const RatedCandidate& rated : listed)
    (rated.candidate.is_likely_to_fit() ? likely : possible).push_back(rated);
  // The first is the one that a user compiles, and an overflow would waste that compilation.
  const auto first = std::ranges::find_if(likely, [&](const RatedCandidate& rated) {
    return std::ranges::none_of(
        likely, [&](const RatedCandidate& other) { return is_better_bet(other, rated); });
  });
  likely.erase(likely.begin(), first);
  // The fastest of these is the least likely to fit, so it would be a poor first choice.
  std::ranges::stable_sort(possible, std::greater(), [](const RatedCandidate& rated) {
    return rated.speed * rated.candidate.chance_to_fit;
  });
  likely.resize(std::min(likely.size(), most_listed / 2));
  append(likely, first_few(possible, most_listed / 2));
  return each_of(likely, &RatedCandidate::candidate);
}

std::optional<Candidate> most_promising(const std::vector<RatedCandidate>& untried,
                                        const std::optional<RatedCandidate>& best) {
  const double level = best ? best->speed * least_worthwhile_speedup : 0;
  std::optional<Candidate> chosen;
  double most_gain = 0;
  for (const auto& [candidate, speed, error] : untried) {
    // Trials that only compile say nothing of speed, so none is made to find that out.
    const Belief doubt{.deviation = best && best->candidate.has_run ? error.deviation : 1e-6};
    const double chance =
        candidate.chance_to_fit * (best ? 1 - doubt.chance_within(speed, level) : 1);
    if (chance < (best ? least_chance_to_beat_best : least_chance_to_be_first)) continue;
    if (const double gain = candidate.chance_to_fit * doubt.expected_excess(speed, level);
        gain > most_gain) {
      most_gain = gain;
      chosen = candidate;
    }
  }
  return chosen;
}

}  // namespace tilescope
