#pragma once

#include "gui/compare/pairing.hpp"

namespace tilescope::gui {

/// The work of writing the whole analysis, or with `pairing` the comparison, as one HTML file.
std::function<bool(const Progress&)> html_export(const Session& session, const Pairing* pairing,
                                                 std::string path);

}  // namespace tilescope::gui
