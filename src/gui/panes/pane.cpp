#include "gui/panes/pane.hpp"

#include <QDialog>
#include <QHideEvent>
#include <QScreen>
#include <QShortcut>

namespace tilescope::gui {

Pane::Pane(const char* name, const QString& title) : stack_(column({note_})) {
  setObjectName(name);
  set_title(title);
  note_->hide();
  card_->setObjectName("pane");
  stack_->insertLayout(0, header_);
  add_tool(make_tool_button("full-screen", tr("Full screen (F11)"), this,
                            [this] { toggle_full_screen(); }));
  stack_->setContentsMargins(10, 6, 8, 6);
  stack_->setSpacing(4);
  card_->setLayout(stack_);
  setLayout(column({card_}));
  new QShortcut(Qt::Key_F11, card_, this, &Pane::toggle_full_screen,
                Qt::WidgetWithChildrenShortcut);
}

void Pane::set_note(const QString& note) {
  note_->setText(note);
  note_->setVisible(!note.isEmpty());
}

void Pane::add_control(QWidget* control) {
  header_->add_control(control);
}

void Pane::add_tool(QWidget* tool) {
  header_->add_tool(tool);
}

void Pane::add_body(QWidget* body) {
  stack_->insertWidget(stack_->count() - 1, body, 1);
}

void Pane::hideEvent(QHideEvent* event) {
  // A link has led to another view, which the pane would otherwise cover.
  if (full_screen_ && !event->spontaneous()) toggle_full_screen();
}

void Pane::toggle_full_screen() {
  if (full_screen_) {
    full_screen_->close();
    return;
  }
  // A dialog closes on Escape by itself.
  auto* window = new QDialog(this, Qt::Window);
  full_screen_ = window;
  window->setWindowTitle(title());
  window->setLayout(column({card_}));
  for (QPushButton* button : card_->findChildren<QPushButton*>()) button->setAutoDefault(false);
  connect(window, &QDialog::finished, this, [this, window] {
    layout()->addWidget(card_);
    full_screen_ = nullptr;
    window->deleteLater();
  });
  window->setGeometry(screen()->geometry());
  window->showFullScreen();
}

}  // namespace tilescope::gui
