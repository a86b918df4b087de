#pragma once

#include <functional>

#include "support/fixtures.hpp"

namespace tilescope::bench {

using test::Path;

/// A report that scripts/bench has made: "large", "wide", "tenth" or "small".
Path report(const std::string& name);
std::int64_t report_bytes(const Path& folder);
/// A program of this build.
std::string program(const std::string& name);

struct Cost {
  double seconds = 0;
  double peak_bytes = 0;
  /// Of any file.
  double read_calls = 0;
  /// What was not in the page cache, with what the system read ahead.
  double fetched_bytes = 0;
};

double seconds_of(const std::function<void()>& action);
enum class Index : std::uint8_t { Cleared, Kept };

/// Runs a program, with its output thrown away, and fails unless it succeeds. Of several runs, the
/// quickest counts. Unless the index is kept, each is a first visit.
Cost cost_of(const std::vector<std::string>& command, int runs = 1, Index index = Index::Cleared);
/// The same for a function, in a process of its own so that it has its own peak of memory.
Cost cost_in_child(const std::function<void()>& action);

/// Takes a report's files out of the page cache.
void drop_from_cache(const Path& folder);

enum class Bound : std::uint8_t { AtMost, AtLeast };

/// Prints a figure beside its baseline, and their ratio beside its target.
void show(const std::string& what, double figure, double baseline, const char* unit, Bound bound,
          double target_ratio);

}  // namespace tilescope::bench
