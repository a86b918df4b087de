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

double expected_speed(const RatedCandidate& rated) {
  return rated.speed * rated.candidate.chance_to_fit;
}

/// The first is the one that a user compiles, and an overflow would waste that compilation. So the
/// fastest of `likely`, which are in order, give way to one that is nearly as fast and safer.
void drop_needless_risks(std::vector<RatedCandidate>& likely) {
  auto best = likely.begin();
  for (auto rated = best; rated != likely.end(); ++rated) {
    const RatedCandidate& fastest = likely.front();
    // What offloading costs is only assumed, so it is never advised merely to be safe.
    const bool starts_to_offload =
        rated->candidate.settings.offloads_state && !fastest.candidate.settings.offloads_state;
    if (!starts_to_offload && rated->speed < fastest.speed &&
        fastest.speed <= rated->speed * (1 + most_speed_forgone) &&
        expected_speed(*rated) > expected_speed(*best))
      best = rated;
  }
  likely.erase(likely.begin(), best);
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
  drop_needless_risks(likely);
  // The fastest of these is the least likely to fit, so it would be a poor first choice.
  std::ranges::stable_sort(possible, std::greater(), expected_speed);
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
