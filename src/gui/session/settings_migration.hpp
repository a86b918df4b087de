#pragma once

#include <QSettings>

namespace tilescope::gui::settings {

/// Brings settings of an earlier format up to `format_version`.
void migrate(QSettings& settings);

/// Format 1 stored hidden columns by title. This is the key of the column that had the title.
QString key_of_stored_title(const QString& table, const QString& title);

}  // namespace tilescope::gui::settings
