#include "analysis/prediction_error.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/ranges.hpp"

namespace tilescope {
namespace {

/// Standard deviations of the parts of an error. They were chosen on generated reports, and
/// docs/tuning.md says how they were then checked.
struct ErrorSizes {
  double shared;
  /// For a unit of each member.
  Departure of_departure;
  double of_micro_batch_plans;
  /// For a unit of Departure::micro_batch.
  double of_split;
  double of_mapping;
  /// The one thing that is known of the memory proportion is its direction. This is the mean error
  /// for a unit of it, which is just enough to try that direction first.
  double proportion_slope;
};

constexpr ErrorSizes sizes_for_bytes{.shared = 0.1,
                                     .of_departure = {.predicted_figure = 0.06,
                                                      .micro_batch = 0.015,
                                                      .memory_proportion = 0.05,
                                                      .ipus = 0.03,
                                                      .recomputation = 0.1,
                                                      .remote_transfers = 0.03},
                                     .of_micro_batch_plans = 0.005,
                                     .of_split = 0,
                                     .of_mapping = 0.055,
                                     .proportion_slope = 0.02};

constexpr ErrorSizes sizes_for_speed{.shared = 0.15,
                                     .of_departure = {.predicted_figure = 0.05,
                                                      .micro_batch = 0.035,
                                                      .memory_proportion = 0.02,
                                                      .ipus = 0.06,
                                                      .recomputation = 0.1,
                                                      .remote_transfers = 0.5},
                                     .of_micro_batch_plans = 0.035,
                                     .of_split = 0.04,
                                     .of_mapping = 0.025,
                                     .proportion_slope = 0.005};

const ErrorSizes& error_sizes_for(ErrorModel::Figure figure) {
  return figure == ErrorModel::Figure::TileBytes ? sizes_for_bytes : sizes_for_speed;
}

/// A normal distribution has nine tenths within 1.645 deviations. Real errors have longer tails.
constexpr double deviations_in_range = 2.1;

double normal_below(double deviations) {
  return std::erfc(-deviations / std::numbers::sqrt2) / 2;
}

double dot_product(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

double log_ratio(double part, double whole) {
  return part > 0 && whole > 0 ? std::log(part / whole) : 0;
}

Ranged<double> Belief::range_of(double predicted) const {
  const double value = predicted * std::exp(mean);
  const double factor = std::exp(deviations_in_range * deviation);
  return {value, value / factor, value * factor};
}

Ranged<std::int64_t> Belief::whole_range_of(double predicted) const {
  constexpr double largest = 1e18;
  const auto whole = [](double value) -> std::int64_t {
    return std::llround(std::min(value, double{largest}));
  };
  const Ranged<double> range = range_of(predicted);
  return {whole(range.value), whole(range.low), whole(range.high)};
}

double Belief::chance_within(double predicted, double limit) const {
  // A logistic distribution has those longer tails. Odds of 19 to 1 are 95%.
  const double steepness = std::log(19.0) / deviations_in_range;
  const double deviations = (log_ratio(limit, predicted) - mean) / deviation;
  return 1 / (1 + std::exp(-steepness * deviations));
}

double Belief::expected_excess(double predicted, double level) const {
  const double average = predicted * std::exp(mean + (deviation * deviation / 2));
  if (level <= 0) return average;
  const double above = (log_ratio(predicted, level) + mean) / deviation;
  return (average * normal_below(above + deviation)) - (level * normal_below(above));
}

ErrorModel ErrorModel::from_today(Figure figure) {
  ErrorModel model(figure);
  model.observe({}, 1, 1);
  return model;
}

void ErrorModel::observe(const Departure& departure, double predicted, double real) {
  std::vector<double> row = whitened(departure);
  const double deviation =
      std::sqrt(covariance(departure, departure) + mapping_variance() - dot_product(row, row));
  const double error = log_ratio(real, predicted) - prior_mean(departure);
  whitened_errors_.push_back((error - dot_product(row, whitened_errors_)) / deviation);
  row.push_back(deviation);
  factor_.push_back(std::move(row));
  observed_.push_back(departure);
}

Belief ErrorModel::expect(const Departure& departure) const {
  const std::vector<double> row = whitened(departure);
  return {prior_mean(departure) + dot_product(row, whitened_errors_),
          std::sqrt(covariance(departure, departure) + mapping_variance() - dot_product(row, row))};
}

double ErrorModel::prior_mean(const Departure& departure) const {
  return error_sizes_for(figure_).proportion_slope * departure.memory_proportion;
}

double ErrorModel::covariance(const Departure& a, const Departure& b) const {
  const ErrorSizes& sizes = error_sizes_for(figure_);
  double sum = sizes.shared * sizes.shared;
  for (const auto member :
       {&Departure::predicted_figure, &Departure::micro_batch, &Departure::memory_proportion,
        &Departure::ipus, &Departure::recomputation, &Departure::remote_transfers}) {
    const double size = sizes.of_departure.*member;
    sum += size * size * a.*member * b.*member;
  }
  if (a.micro_batch == b.micro_batch)
    sum += sizes.of_micro_batch_plans * sizes.of_micro_batch_plans;
  if (a.split == b.split) sum += sizes.of_split * sizes.of_split * a.micro_batch * b.micro_batch;
  return sum;
}

double ErrorModel::mapping_variance() const {
  const double deviation = error_sizes_for(figure_).of_mapping;
  return deviation * deviation;
}

std::vector<double> ErrorModel::whitened(const Departure& departure) const {
  std::vector<double> solution;
  solution.reserve(observed_.size() + 1);
  for (std::size_t index = 0; index < observed_.size(); ++index) {
    const std::vector<double>& row = factor_[index];
    solution.push_back((covariance(departure, observed_[index]) - dot_product(solution, row)) /
                       row.back());
  }
  return solution;
}

std::int64_t expected_overhead_bytes(std::int64_t limit, std::int64_t bytes_including_gaps,
                                     std::int64_t live_peak) {
  // The overhead of a tile that is far over the limit would shrink with it, but more slowly. That
  // of a tile that is nearly empty is mostly free room. A new mapping may always cost a memory
  // element more, which is about a thirtieth of a tile.
  const double overhead = static_cast<double>(bytes_including_gaps - live_peak) *
                          std::sqrt(std::min(1.0, ratio(limit, bytes_including_gaps)));
  return std::clamp<std::int64_t>(std::llround(overhead), limit / 30, limit / 8);
}

Ranged<std::int64_t> range_of_bytes(std::int64_t today, std::int64_t predicted) {
  const auto bytes = static_cast<double>(predicted);
  return ErrorModel::from_today(ErrorModel::Figure::TileBytes)
      .expect({.predicted_figure = log_ratio(bytes, static_cast<double>(today))})
      .whole_range_of(bytes);
}

}  // namespace tilescope
