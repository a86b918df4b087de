#pragma once

#include <QString>

namespace tilescope::gui {

struct Term {
  QString name;
  QString meaning;
};

/// The longest term of docs/glossary.md that a label contains. Null if there is none, or if the
/// user has turned help links off.
const Term* term_in(const QString& label);

}  // namespace tilescope::gui
