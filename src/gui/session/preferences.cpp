#include "gui/session/preferences.hpp"

#include "tilescope/core/byte_units.hpp"
#include "tilescope/report/index.hpp"

namespace tilescope::gui::preferences {

void load() {
  for (Switch* one : {&wheel_pans, &compact_menu, &help_links, &quit_with_last_report,
                      &chart_statistics, &stacked_values, &decimal_units, &reload_by_itself})
    one->load();
  set_decimal_byte_units(static_cast<bool>(decimal_units));
  IndexOptions index = index_options();
  index.enabled = settings::keep_index.get() && !no_index_in_this_run;
  if (settings::read(settings::index_mib.key).isValid())
    index.limit_bytes = static_cast<std::uint64_t>(std::max(0, settings::index_mib.get())) << 20U;
  set_index_options(index);
}

}  // namespace tilescope::gui::preferences
