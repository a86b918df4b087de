#pragma once

#include <QHash>
#include <QStringList>
#include <array>

namespace tilescope::gui {

/// Gives a named series the same colour in a chart on both sides of a comparison.
class ColourBook {
 public:
  /// Positions in the palette, for the series that one side's chart is about to show.
  QList<int> assign(const QString& chart, bool second_side, const QStringList& names);

 private:
  /// By chart: what each side shows now.
  QHash<QString, std::array<QHash<QString, int>, 2>> shown_;
};

}  // namespace tilescope::gui
