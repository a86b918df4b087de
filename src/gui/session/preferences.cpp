#include "gui/session/preferences.hpp"

#include "tilescope/core/byte_units.hpp"

namespace tilescope::gui::preferences {

void load() {
  for (Switch* one : {&wheel_pans, &compact_menu, &help_links, &quit_with_last_report,
                      &chart_statistics, &stacked_values, &decimal_units, &reload_by_itself})
    one->load();
  set_decimal_byte_units(static_cast<bool>(decimal_units));
}

}  // namespace tilescope::gui::preferences
