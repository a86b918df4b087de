#pragma once

#include "formats/profile/profile.hpp"

namespace tilescope::formats::profile {

/// The sample generator's mark, in poplar_version.package_hash.
inline constexpr std::string_view synthetic_package_hash = "tilescope-sample";

Target read_target(Reader& reader, std::vector<std::string>& warnings);
/// Fills in all but the schema version.
void read_provenance(Reader& reader, Provenance& provenance);
GraphCounts read_graph_counts(Reader& reader);
std::vector<Option> read_engine_options(Reader& reader);
std::vector<Option> read_target_options(Reader& reader);
/// In order of start.
std::vector<CompilerPhase> read_compiler_phases(Reader& reader);

}  // namespace tilescope::formats::profile
