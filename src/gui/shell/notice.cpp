#include "gui/shell/notice.hpp"

namespace tilescope::gui {

Notice::Notice(const char* name, const QString& button, const Callback& clicked) {
  setObjectName(name);
  label_->setSizePolicy(QSizePolicy::Ignored, label_->sizePolicy().verticalPolicy());
  auto* frame = new QFrame;
  frame->setObjectName("notice");
  QHBoxLayout* layout = row({label_, make_button(button, this, clicked)});
  layout->setStretch(0, 1);
  layout->setContentsMargins(10, 4, 6, 4);
  frame->setLayout(layout);
  setLayout(row({frame}));
  hide();
}

void Notice::set_text(const QString& text) {
  label_->setText(text);
  setVisible(!text.isEmpty());
}

}  // namespace tilescope::gui
