#pragma once

#include "tilescope/core/progress.hpp"
#include "tilescope/model/layer_log.hpp"
#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats::sigmastar {

/// A log has no header, so this goes by its first records: engines that exist, and a layer mark.
bool looks_like_core_log(std::string_view head);

/// Adds one core's binary log to `log`, whose chip is one of known_chips(). `buffer_bytes` is the
/// size of the board's buffer, if a printout gives it.
void read_core_log(const File& file, CoreId core, std::optional<Bytes> buffer_bytes, LayerLog& log,
                   const Progress& progress);

/// Whether the start of the file looks like the JSON of the vendor's converter.
bool is_timeline_json(const File& file);
LayerLog read_timeline_json(const File& file, const Progress& progress);

/// Each operator's type, from a model or a saved "each" table. Empty if the file is neither.
std::vector<std::string> read_operator_types(const File& file);
/// Throws Unavailable for a broken model, and is empty for any other file.
std::vector<std::string> read_model_operators(const File& file);

/// Empty if the file is no printout.
std::vector<ModelPrintout> read_printout(const File& file);

}  // namespace tilescope::formats::sigmastar
