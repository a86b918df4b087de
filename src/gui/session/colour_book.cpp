#include "gui/session/colour_book.hpp"

#include <QSet>

namespace tilescope::gui {

QList<int> ColourBook::assign(const QString& chart, bool second_side, const QStringList& names) {
  std::array<QHash<QString, int>, 2>& sides = shown_[chart];
  const QHash<QString, int>& other = sides.at(second_side ? 0 : 1);
  QHash<QString, int>& own = sides.at(second_side ? 1 : 0);
  const QSet<int> taken(other.begin(), other.end());
  own.clear();
  QList<int> colours;
  int next = 0;
  for (const QString& name : names) {
    while (taken.contains(next)) ++next;
    colours.append(other.contains(name) ? other[name] : next++);
    own[name] = colours.back();
  }
  return colours;
}

}  // namespace tilescope::gui
