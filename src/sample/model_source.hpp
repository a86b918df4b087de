#pragma once

#include <cstdint>
#include <string_view>

namespace tilescope::sample {

inline constexpr std::string_view model_file_name = "model.py";

/// The Python program that the sample pretends to come from.
std::string_view model_source();
/// The first line of it that contains `code`, counted from 1.
std::uint32_t line_of(std::string_view code);

}  // namespace tilescope::sample
