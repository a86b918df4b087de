#pragma once

#include <cstdint>

namespace tilescope {

enum class ReportKind : std::uint8_t { Poplar, SigmaStar };

/// What a view, a command or an analysis does for each kind of report.
template <typename T>
struct ForEachKind {
  T poplar{};
  T sigmastar{};

  [[nodiscard]] constexpr const T& operator[](ReportKind kind) const {
    return kind == ReportKind::Poplar ? poplar : sigmastar;
  }
};

}  // namespace tilescope
