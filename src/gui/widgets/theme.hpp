#pragma once

#include <QColor>
#include <QIcon>
#include <QList>

#include "gui/session/theme_name.hpp"

namespace tilescope::gui {

struct Theme {
  ThemeName name = ThemeName::Light;
  QColor window, surface, raised, border, grid, text, muted, accent, selected, good, danger,
      neutral;
  /// After Okabe and Ito, whose colours stay distinct under every common colour blindness.
  QList<QColor> palette;

  /// Past the end of the palette, its colours return lighter, then darker.
  [[nodiscard]] QColor series(std::size_t index) const;
};

const Theme& theme();
/// Restyles the whole application. Widgets hear of it through QEvent::PaletteChange.
void apply_theme(ThemeName name);
/// The theme that the user chose, or else the one that suits the desktop.
void apply_chosen_theme();

/// An icon from resources/icons, drawn in the colour of the theme of the moment.
QIcon themed_icon(const QString& name);

/// A file that is built into the program: "docs/glossary.md".
QByteArray resource(const QString& path);

}  // namespace tilescope::gui
