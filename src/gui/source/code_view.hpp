#pragma once

#include <QPlainTextEdit>
#include <map>

namespace tilescope::gui {

/// A source file, read-only, with line numbers and a figure beside some lines.
class CodeView : public QPlainTextEdit {
  Q_OBJECT

 public:
  struct Mark {
    QString text;
    /// The length of its bar, from 0 to 1.
    double share = 0;
    /// For its tooltip.
    QString exact_text;
  };

  CodeView();

  /// `bytes` may be UTF-8, UTF-16 with a byte order mark, or Latin-1. Lines count from 1.
  void set_file(const std::string& bytes, std::map<std::uint32_t, Mark> marks);
  /// Highlights it, and scrolls to it if need be, without a signal.
  void show_line(std::uint32_t line);
  [[nodiscard]] std::uint32_t current_line() const {
    return static_cast<std::uint32_t>(textCursor().blockNumber() + 1);
  }
  [[nodiscard]] const std::map<std::uint32_t, Mark>& marks() const { return marks_; }

 Q_SIGNALS:
  void line_chosen(std::uint32_t line);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void follow_zoom();
  void paint_gutter();
  void place_gutter();
  void highlight();

  QWidget* gutter_ = new QWidget(this);
  std::map<std::uint32_t, Mark> marks_;
  std::string bytes_;
  bool quiet_ = false;
};

}  // namespace tilescope::gui
