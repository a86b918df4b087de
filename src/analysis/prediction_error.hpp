#pragma once

#include <cstdint>
#include <optional>
#include <vector>

// How far a compilation may be from a prediction, and what real compilations teach about that.
namespace tilescope {

/// A prediction, with the range that is meant to hold nine compilations in ten.
template <typename Number>
struct Ranged {
  Number value = 0;
  Number low = 0;
  Number high = 0;
};

/// A smaller gain in speed is not worth a compilation: a new mapping alone makes as much
/// difference.
inline constexpr double least_worthwhile_speedup = 1.02;

/// How a predicted program differs from the report that the prediction starts from. The error grows
/// with each of these. All are 0 for that report itself.
struct Departure {
  /// These four are logarithms of the new value over today's.
  double predicted_figure = 0;
  double micro_batch = 0;
  double memory_proportion = 0;
  double ipus = 0;
  /// What these add to a run, as a share of its predicted cycles.
  double recomputation = 0;
  double remote_transfers = 0;
  /// Only tells predictions apart. The split decides which layers set the pace, and how a layer's
  /// cycles follow the micro batch is a guess.
  std::vector<std::uint32_t> split;
};

/// The logarithm of `part / whole`, or 0 unless both are above 0.
double log_ratio(double part, double whole);

/// What is expected of the logarithm of a real figure over its prediction: a normal distribution.
struct Belief {
  double mean = 0;
  double deviation = 0;

  [[nodiscard]] Ranged<double> range_of(double predicted) const;
  [[nodiscard]] Ranged<std::int64_t> whole_range_of(double predicted) const;
  /// That the real figure is at most `limit`. At the top of the range it is 95%.
  [[nodiscard]] double chance_within(double predicted, double limit) const;
  /// The mean of how far the real figure is above `level`, with 0 wherever it is below.
  [[nodiscard]] double expected_excess(double predicted, double level) const;
};

/// A Gaussian process for one figure's error. That has a part which all programs share, a part in
/// proportion to each figure of the Departure, a part for each micro batch, whose products have
/// plans of their own, a part for each split, and a part for each compilation, which has its own
/// mapping.
class ErrorModel {
 public:
  /// Cycles have the errors of speed, with the other sign.
  enum class Figure : std::uint8_t { TileBytes, Speed };

  explicit ErrorModel(Figure figure) : figure_(figure) {}
  /// One that knows today's figure to be right.
  static ErrorModel from_today(Figure figure);

  void observe(const Departure& departure, double predicted, double real);
  /// For a new compilation.
  [[nodiscard]] Belief expect(const Departure& departure) const;

 private:
  [[nodiscard]] double prior_mean(const Departure& departure) const;
  [[nodiscard]] double covariance(const Departure& a, const Departure& b) const;
  [[nodiscard]] double mapping_variance() const;
  /// Solves L x = the covariances of `departure` with the observed ones.
  [[nodiscard]] std::vector<double> whitened(const Departure& departure) const;

  Figure figure_;
  std::vector<Departure> observed_;
  /// The rows of L, the Cholesky factor of their covariances, and the solution of L x = their
  /// errors.
  std::vector<std::vector<double>> factor_;
  std::vector<double> whitened_errors_;
};

/// What a new mapping is expected to need on its fullest tile beyond the live peak. The arguments
/// are today's highest figures of any tile.
std::int64_t expected_overhead_bytes(std::int64_t limit, std::int64_t bytes_including_gaps,
                                     std::int64_t live_peak);

/// For a tile's bytes after changes that take today's to `predicted`.
Ranged<std::int64_t> range_of_bytes(std::int64_t today, std::int64_t predicted);

}  // namespace tilescope
