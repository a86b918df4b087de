#pragma once

#include <fmt/core.h>

#include <deque>

#include "formats/profile/profile.hpp"
#include "model/diagnosis.hpp"

namespace tilescope::formats::profile {

/// Counts the cases of one relation, and keeps the first that fails.
class Tally {
 public:
  explicit Tally(RelationResult& result) : result_(&result) {}

  template <typename... Args>
  void expect(bool holds, fmt::format_string<Args...> failure, Args&&... args) const {
    ++result_->cases;
    if (!holds && result_->failures++ == 0)
      result_->detail = fmt::format(failure, std::forward<Args>(args)...);
  }
  /// For the common case: a stored figure against the one computed for `subject` number `index`.
  void expect_equal(std::int64_t stored, std::int64_t computed, std::string_view subject,
                    std::size_t index) const {
    expect(stored == computed, "{} {}: stored {}, computed {}", subject, index, stored, computed);
  }
  /// For cases that were shown to hold all at once.
  void count_holding(std::int64_t cases) const { result_->cases += cases; }
  /// Counts the cases of the same relation that come after these, and were tested apart.
  void add(const RelationResult& later) const;
  /// Runs `test`. Missing data skips the relation, and unreadable data fails it.
  void guard(const std::function<void()>& test) const;

 private:
  RelationResult* result_;
};

enum class Reliance : std::uint8_t { ReliedOn, Observed };

class Checker {
 public:
  Tally declare(std::string name, std::string statement, Reliance reliance = Reliance::ReliedOn);
  /// Declares a relation and tests it at once.
  void check(std::string name, std::string statement, const std::function<void(const Tally&)>& test,
             Reliance reliance = Reliance::ReliedOn);
  [[nodiscard]] std::vector<RelationResult> results() const;

 private:
  std::deque<RelationResult> results_;
};

void check_encodings(Reader& reader, Checker& checker);
void check_tiles(Reader& reader, Checker& checker);
void check_liveness(Reader& reader, Checker& checker);
void check_programs(Reader& reader, Checker& checker);
void check_execution(Reader& reader, Checker& checker);

}  // namespace tilescope::formats::profile
