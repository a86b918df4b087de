#pragma once

#include <memory>
#include "tilescope/core/part.hpp"
#include "tilescope/model/layer_log.hpp"
#include "tilescope/report/discovery.hpp"
#include "tilescope/report/file_state.hpp"

namespace tilescope {

class OpenFiles;

/// A SigmaStar IPU's log, and the files saved beside it.
/// A Report is one of these, and its comment holds here too.
class SigmaStarReport {
 public:
  SigmaStarReport(const SigmaStarReport&) = delete;
  SigmaStarReport& operator=(const SigmaStarReport&) = delete;

  const Part<LayerLog>& layer_log(const Progress& progress = {}) const;
  /// Indexed by LayerId. Empty for the layers of a core that ran another number than the model has.
  const Part<std::vector<std::string>>& layer_types(const Progress& progress = {}) const;
  /// This log's model comes first, where a printout names it.
  const Part<std::vector<ModelPrintout>>& printouts(const Progress& progress = {}) const;

 protected:
  explicit SigmaStarReport(std::shared_ptr<OpenFiles> open);
  ~SigmaStarReport();

  /// Of a file that the report has. Throws Unavailable for one that cannot be read.
  [[nodiscard]] FileState sigmastar_file_state(FileKind kind, const Progress& progress) const;

 private:
  struct State;
  std::shared_ptr<OpenFiles> open_;
  std::unique_ptr<State> state_;
};

}  // namespace tilescope
