#include "gui/widgets/controls.hpp"

#include <QTimer>

#include "gui/session/settings.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

template <typename Layout>
Layout* fill(std::initializer_list<QWidget*> widgets) {
  auto* layout = new Layout;
  layout->setContentsMargins({});
  layout->setSpacing(8);
  for (QWidget* widget : widgets) {
    if (widget == nullptr) {
      layout->addStretch(1);
    } else {
      layout->addWidget(widget);
    }
  }
  return layout;
}

}  // namespace

QHBoxLayout* row(std::initializer_list<QWidget*> widgets) {
  return fill<QHBoxLayout>(widgets);
}

QVBoxLayout* column(std::initializer_list<QWidget*> widgets) {
  return fill<QVBoxLayout>(widgets);
}

QWidget* holding(QLayout* layout) {
  auto* widget = new QWidget;
  widget->setLayout(layout);
  return widget;
}

QPushButton* make_button(const QString& text, QObject* owner, const Callback& clicked) {
  auto* button = new QPushButton(text);
  QObject::connect(button, &QPushButton::clicked, owner, clicked);
  return button;
}

QToolButton* make_tool_button(const QString& icon, const QString& label, QObject* owner,
                              const Callback& clicked) {
  auto* button = new QToolButton;
  button->setObjectName(icon);
  button->setIcon(themed_icon(icon));
  button->setToolTip(label);
  button->setAccessibleName(label);
  button->setFocusPolicy(Qt::TabFocus);
  if (clicked) QObject::connect(button, &QToolButton::clicked, owner, clicked);
  return button;
}

QComboBox* make_combo(const char* name, const QString& label, const QStringList& items,
                      QObject* owner, const Callback& changed) {
  auto* combo = new QComboBox;
  combo->setObjectName(name);
  combo->setToolTip(label);
  combo->setAccessibleName(label);
  combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  combo->setMaximumWidth(260);
  combo->setMaxVisibleItems(24);
  combo->addItems(items);
  QObject::connect(combo, &QComboBox::currentIndexChanged, owner, changed);
  return combo;
}

QToolButton* make_menu_button(const QString& label, QMenu* menu) {
  QToolButton* button = make_tool_button("more", label, nullptr, {});
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  return button;
}

void set_items(QComboBox* combo, const QStringList& items, const QString& current) {
  const QSignalBlocker blocker(combo);
  const QString shown = current.isEmpty() ? combo->currentText() : current;
  combo->clear();
  combo->addItems(items);
  combo->setCurrentIndex(std::max(0, combo->findText(shown)));
}

QCheckBox* make_check_box(const char* name, const QString& text, bool checked, QObject* owner,
                          const Callback& changed) {
  auto* box = new QCheckBox(text);
  box->setObjectName(name);
  box->setChecked(checked);
  QObject::connect(box, &QCheckBox::toggled, owner, changed);
  return box;
}

QLineEdit* make_line_edit(const char* name, const QString& placeholder, int width) {
  auto* edit = new QLineEdit;
  edit->setObjectName(name);
  edit->setPlaceholderText(placeholder);
  edit->setAccessibleName(placeholder);
  edit->setMinimumWidth(70);
  edit->setMaximumWidth(width);
  return edit;
}

QTabWidget* make_tabs(const char* name, std::initializer_list<std::pair<QString, QWidget*>> pages) {
  auto* tabs = new QTabWidget;
  tabs->setObjectName(name);
  for (const auto& [title, page] : pages) tabs->addTab(page, title);
  return tabs;
}

QSplitter* make_splitter(const char* name, Qt::Orientation orientation,
                         std::initializer_list<std::pair<QWidget*, int>> shares) {
  auto* splitter = new QSplitter(orientation);
  splitter->setObjectName(name);
  splitter->setHandleWidth(8);
  splitter->setChildrenCollapsible(false);
  QList<int> sizes;
  for (const auto& [widget, share] : shares) {
    splitter->addWidget(widget);
    // Sizes beyond the room that there is are scaled down in proportion.
    sizes.append(share * 1000);
  }
  splitter->setSizes(sizes);
  splitter->restoreState(settings::layout(name));
  auto* settled = new QTimer(splitter);
  settled->setSingleShot(true);
  settled->setInterval(100);
  QObject::connect(splitter, &QSplitter::splitterMoved, settled, qOverload<>(&QTimer::start));
  QObject::connect(settled, &QTimer::timeout, splitter, [splitter] {
    settings::set_layout(splitter->objectName(), splitter->saveState());
  });
  return splitter;
}

QToolButton* make_layout_button(QSplitter* splitter) {
  return make_tool_button("layout", QObject::tr("Side by side or stacked"), splitter, [splitter] {
    splitter->setOrientation(splitter->orientation() == Qt::Horizontal ? Qt::Vertical
                                                                       : Qt::Horizontal);
    splitter->setSizes({50'000, 50'000});
    settings::set_layout(splitter->objectName(), splitter->saveState());
  });
}

}  // namespace tilescope::gui
