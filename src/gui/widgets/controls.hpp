#pragma once

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>
#include <functional>

// Short ways to make the controls that views are built from. `name` is the object name, and
// callbacks stop when `owner` is destroyed.

namespace tilescope::gui {

using Callback = std::function<void()>;

/// Layouts without margins. A null widget is a stretch.
QHBoxLayout* row(std::initializer_list<QWidget*> widgets);
QVBoxLayout* column(std::initializer_list<QWidget*> widgets);
QWidget* holding(QLayout* layout);

QPushButton* make_button(const QString& text, QObject* owner, const Callback& clicked);
QToolButton* make_tool_button(const QString& icon, const QString& label, QObject* owner,
                              const Callback& clicked);
QComboBox* make_combo(const char* name, const QString& label, const QStringList& items,
                      QObject* owner, const Callback& changed);
QToolButton* make_menu_button(const QString& label, QMenu* menu);
/// Replaces the items without a signal. It shows `current`, or else the same item as before.
void set_items(QComboBox* combo, const QStringList& items, const QString& current = {});
QCheckBox* make_check_box(const char* name, const QString& text, bool checked, QObject* owner,
                          const Callback& changed);
QLineEdit* make_line_edit(const char* name, const QString& placeholder, int width);
QTabWidget* make_tabs(const char* name, std::initializer_list<std::pair<QString, QWidget*>> pages);
/// Its sizes are remembered under `name`. `shares` gives the first sizes, in any unit.
QSplitter* make_splitter(const char* name, Qt::Orientation orientation,
                         std::initializer_list<std::pair<QWidget*, int>> shares);
/// Switches a splitter between side by side and stacked, and remembers the choice.
QToolButton* make_layout_button(QSplitter* splitter);

}  // namespace tilescope::gui
