#include "gui/widgets/search_box.hpp"

#include <QShortcut>

namespace tilescope::gui {

SearchBox::SearchBox() {
  position_->setObjectName("match-count");
  QHBoxLayout* layout =
      row({position_, edit_,
           make_tool_button("previous", tr("Previous (Shift+F3)"), this, [this] { step(false); }),
           make_tool_button("next", tr("Next (Enter or F3)"), this, [this] { step(true); })});
  layout->setSpacing(3);
  setLayout(layout);
  connect(edit_, &QLineEdit::textChanged, this, &SearchBox::text_changed);
  connect(edit_, &QLineEdit::returnPressed, this, [this] { step(true); });
  new QShortcut(Qt::Key_F3, this, this, [this] { step(true); });
  new QShortcut(Qt::SHIFT | Qt::Key_F3, this, this, [this] { step(false); });
}

void SearchBox::set_match_count(std::size_t count) {
  count_ = count;
  index_ = 0;
  announce();
}

void SearchBox::step(bool forwards) {
  if (count_ == 0) return;
  index_ = (index_ + (forwards ? 1 : count_ - 1)) % count_;
  announce();
}

void SearchBox::announce() {
  if (count_ == 0) {
    position_->setText(edit_->text().isEmpty() ? QString() : tr("none"));
    return;
  }
  position_->setText(tr("%1 of %2")
                         .arg(count_text(static_cast<std::int64_t>(index_ + 1)),
                              count_text(static_cast<std::int64_t>(count_))));
  Q_EMIT match_wanted(index_);
}

}  // namespace tilescope::gui
