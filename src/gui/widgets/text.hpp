#pragma once

#include <QCoreApplication>
#include <QLabel>
#include <QString>

#include "tilescope/core/text.hpp"

namespace tilescope::gui {

/// Report text as a QString, with control characters made visible.
inline QString qs(std::string_view text) {
  return QString::fromStdString(printable(text));
}
inline QString bytes_text(Bytes bytes) {
  return qs(format_bytes(bytes));
}
/// For one of a column of sizes: in the unit that suits the largest, so that all have the same.
QString bytes_text_among(Bytes bytes, Bytes largest);
inline QString exact_bytes_text(Bytes bytes) {
  return qs(format_bytes_exact(bytes));
}
inline QString count_text(std::int64_t count) {
  return qs(format_count(count));
}
inline QString variable_text(std::string_view name) {
  return name.empty() ? QObject::tr("(unnamed)") : qs(name);
}

QStringList to_texts(const std::vector<std::string>& texts);

/// A tooltip that shows `text` literally. Qt would otherwise guess whether it is HTML.
QString plain_tooltip(const QString& text);
/// For tabs and menus, where '&' would mark a shortcut.
inline QString without_mnemonics(QString text) {
  return text.replace('&', "&&");
}

/// A label that never reads its text as HTML. `role` picks its look in the style sheet.
QLabel* make_label(const QString& text = {}, const char* role = "");
/// The same, wrapping and selectable.
QLabel* make_paragraph(const QString& text = {}, const char* role = "");
void set_role(QWidget* widget, const char* role);

/// One line of plain text that gives way when space is short.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const char* role, Qt::TextElideMode mode = Qt::ElideRight);
  void set_text(const QString& text);
  [[nodiscard]] QSize minimumSizeHint() const override {
    return {0, QLabel::minimumSizeHint().height()};
  }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Qt::TextElideMode mode_;
};

}  // namespace tilescope::gui
