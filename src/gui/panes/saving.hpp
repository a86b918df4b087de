#pragma once

#include <QByteArray>
#include <QString>
#include <QWidget>

namespace tilescope::gui {

/// Writes the whole file or leaves it as it was. Returns what went wrong, or nothing.
QString save_file(const QString& path, const QByteArray& contents);

/// Does that on the pool, and shows any failure in a message box.
void save_in_background(const QString& path, const QByteArray& contents, QWidget* parent);

}  // namespace tilescope::gui
