#pragma once

#include <QLayout>
#include <memory>
#include <vector>

namespace tilescope::gui {

/// A pane's title row: the title, controls beside it, and tools at the right. Controls for which
/// the row has no room go on to further rows.
class HeaderLayout : public QLayout {
 public:
  explicit HeaderLayout(QWidget* title);

  void add_control(QWidget* control);
  /// Left of the tools already there.
  void add_tool(QWidget* tool);

  void addItem(QLayoutItem* item) override;
  [[nodiscard]] int count() const override { return static_cast<int>(items_.size()); }
  [[nodiscard]] QLayoutItem* itemAt(int index) const override;
  QLayoutItem* takeAt(int index) override;
  [[nodiscard]] Qt::Orientations expandingDirections() const override { return {}; }
  [[nodiscard]] bool hasHeightForWidth() const override { return true; }
  [[nodiscard]] int heightForWidth(int width) const override;
  [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }
  [[nodiscard]] QSize minimumSize() const override;
  void setGeometry(const QRect& rect) override;

 private:
  enum class Part : std::uint8_t { Title, Control, Tool };
  struct Entry {
    std::unique_ptr<QLayoutItem> item;
    Part part = Part::Control;
  };
  using Places = std::vector<std::pair<QLayoutItem*, QRect>>;

  [[nodiscard]] std::vector<QLayoutItem*> shown(Part part) const;
  [[nodiscard]] int row_height() const;
  [[nodiscard]] Places arrange(int width) const;

  /// In reading order, which Tab follows.
  std::vector<Entry> items_;
};

}  // namespace tilescope::gui
