#include "gui/widgets/preferences.hpp"

#include <QApplication>
#include <QPalette>

#include "tilescope/core/byte_units.hpp"

namespace tilescope::gui::preferences {

void load() {
  for (Switch* one : {&wheel_pans, &compact_menu, &help_links, &quit_with_last_report,
                      &chart_statistics, &stacked_values, &decimal_units, &reload_by_itself})
    one->load();
  set_decimal_byte_units(static_cast<bool>(decimal_units));
}

void apply_chosen_theme() {
  // The desktop's palette is seen only until the first theme replaces it.
  static const bool dark_desktop = QApplication::palette().window().color().lightness() < 128;
  apply_theme(settings::theme().value_or(dark_desktop ? ThemeName::Dark : ThemeName::Light));
}

}  // namespace tilescope::gui::preferences
