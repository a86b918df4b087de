#pragma once

#include <memory>
#include <typeindex>

#include "tilescope/report/poplar_report.hpp"
#include "tilescope/report/sigmastar_report.hpp"

namespace tilescope {

class ReportIndex;

/// One report of either kind, whatever files it has. The parts of the kind that it is not are
/// absent, and say so. Code that serves one kind takes that kind's type. Safe to use from several
/// threads.
///
/// A function that takes a Progress may read files, and throws Cancelled when asked to stop.
/// A load goes on while any thread still waits for it.
/// Bad or missing data does not throw: the Part is absent, with the reason. Parts returned by
/// reference load once and live as long as the Report.
class Report : public PoplarReport, public SigmaStarReport {
 public:
  /// Reads only the profile's header and target. Nothing is ever written to a report's folder.
  explicit Report(ReportFiles files, const Progress& progress = {});
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;
  ~Report();

  [[nodiscard]] const ReportFiles& files() const;
  [[nodiscard]] ReportKind kind() const { return files().report_kind(); }

  /// As far as is known without reading a large file whole.
  [[nodiscard]] FileState file_state(FileKind kind, const Progress& progress = {}) const;
  /// The files that the parts loaded so far came from.
  [[nodiscard]] std::vector<Location> files_read() const;
  /// Throws Unavailable if a part could not be read because its file had changed. An answer made
  /// since then may lack that part.
  void require_unchanged() const;
  /// What is doubtful about the parts loaded so far.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// The `T` called `key` that follows from this report, which `make` computes when it is first
  /// asked for. Throws Unavailable if that did. `make` may take a Progress, which then stands for
  /// everyone who waits for the result.
  template <typename T, typename Make>
  [[nodiscard]] std::shared_ptr<const T> derived(const std::string& key, const Progress& progress,
                                                 const Make& make) const {
    return std::static_pointer_cast<const T>(
        derived(typeid(T), key, progress, [&]([[maybe_unused]] const Progress& shared) {
          if constexpr (std::is_invocable_v<Make, const Progress&>) {
            return std::make_shared<const T>(make(shared));
          } else {
            return std::make_shared<const T>(make());
          }
        }));
  }
  /// The same, for a type of which a report has only one.
  template <typename T, typename Make>
  [[nodiscard]] std::shared_ptr<const T> derived(const Progress& progress, const Make& make) const {
    return derived<T>(std::string(), progress, make);
  }

  /// Lets go of the derived results of one type, for a caller that is short of memory. Whoever has
  /// one keeps it.
  void forget_derived(std::type_index type) const;
  /// Another Report of the same open files, with no part loaded. What it reads and warns of counts
  /// for this one too, but its memory is freed with it. It leaves VariableTotals::by_tile empty, so
  /// it serves no what-if and no plan.
  [[nodiscard]] std::unique_ptr<const Report> unloaded_copy_without_pieces(
      const Progress& progress = {}) const;
  /// Another Report of the same open files, which shares the parts that most answers need, such as
  /// the programs and the debug contexts. The variables, the trace and all that is derived are not
  /// loaded in it. It reads no file.
  [[nodiscard]] std::unique_ptr<const Report> lighter_copy() const;
  /// Whether the index has taken all that was made for it so far. A copy then loads that in a
  /// fraction of the time. It reads no file.
  [[nodiscard]] bool is_indexed() const;

  using Load = std::function<void(const Report&, const Progress&)>;
  /// Loads parts that are about to be asked for, at the same time. The longest should come first.
  /// It changes no answer: a failure or a warning shows only when its part is asked for.
  void load_together(const std::vector<Load>& loads, const Progress& progress) const;
  /// For the library's own use.
  [[nodiscard]] ReportIndex& index() const;

 private:
  Report(const std::shared_ptr<OpenFiles>& open, const Progress& progress);
  Report(const Report& whole, Lighter lighter);

  using Erased = std::shared_ptr<const void>;
  [[nodiscard]] Erased derived(std::type_index type, const std::string& key,
                               const Progress& progress,
                               const std::function<Erased(const Progress&)>& make) const;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilescope
