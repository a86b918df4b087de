#pragma once

#include <QFrame>

#include "gui/widgets/controls.hpp"
#include "gui/widgets/text.hpp"

namespace tilescope::gui {

/// A strip above the views, with one button. Hidden while it has no text.
class Notice : public QWidget {
  Q_OBJECT

 public:
  Notice(const char* name, const QString& button, const Callback& clicked);

  void set_text(const QString& text);
  [[nodiscard]] QString text() const { return label_->text(); }

 private:
  QLabel* label_ = make_paragraph();
};

}  // namespace tilescope::gui
