#pragma once

#include "cli/arguments.hpp"
#include "tilescope/analysis/comparison/comparison.hpp"

namespace tilescope::cli {

/// The reports and baselines that a command reads. They must outlive its Result.
class Inputs {
 public:
  /// Those of `already_open` that are not null stand for the invocation's first and second path.
  explicit Inputs(Invocation invocation,
                  std::vector<std::shared_ptr<const Report>> already_open = {})
      : invocation_(std::move(invocation)), already_open_(std::move(already_open)) {}

  /// Opens them, runs the command, and writes its file unless that is standard output.
  Result answer(const Progress& progress);
  /// Throws UsageError unless the path leads to one report.
  std::shared_ptr<const Report> open(const std::string& path, const Progress& progress);
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  Result run_command(const Progress& progress);
  /// Throws UsageError, before any long work, if an output would replace one of them.
  void protect_from_outputs() const;
  /// Null unless the input at this position is open already.
  std::shared_ptr<const Report> take_open(std::size_t position);
  void open_all(std::size_t position, const std::string& path, const Progress& progress);
  Subject open_subject(std::size_t position, const std::string& path, const Progress& progress);
  /// With `names_only`, without their folders.
  [[nodiscard]] std::vector<std::string> files_read(bool names_only) const;
  /// Puts their warnings before the result's own.
  void annotate(Result& result) const;
  /// A file that is no report leads to its folder's, which would then show no change from itself.
  void reject_self_comparison() const;

  Invocation invocation_;
  std::vector<std::shared_ptr<const Report>> already_open_;
  std::vector<Location> baselines_;
  /// They stay open so that no output replaces them.
  std::vector<std::shared_ptr<const File>> baseline_files_;
  std::vector<std::shared_ptr<const Report>> reports_;
  bool synthetic_baseline_ = false;
};

}  // namespace tilescope::cli
