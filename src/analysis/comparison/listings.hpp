#pragma once

#include "tilescope/analysis/comparison.hpp"

namespace tilescope {

/// The item of Section::Steps that no step answers for.
inline constexpr const char* host_wait_item = "(waiting for the host)";

Listing list_section(const Report& report, Section section, const Progress& progress);

/// The name with each run of digits as '#'. Those numbers shift with every compilation.
std::string shape_of(std::string_view name);

/// Sums the items whose names have one shape, cut to a length that a baseline can afford.
Listing grouped_by_shape(const Listing& listing);

}  // namespace tilescope
