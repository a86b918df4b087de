#include "gui/panes/header_layout.hpp"

#include <QWidget>
#include <algorithm>

namespace tilescope::gui {
namespace {

constexpr int header_gap = 8;
constexpr int header_row_gap = 3;

/// The width of a row of items, each followed by a gap.
int width_of_row(const std::vector<QLayoutItem*>& items, QSize (QLayoutItem::*size)() const) {
  int width = 0;
  for (const QLayoutItem* item : items) width += (item->*size)().width() + header_gap;
  return width;
}

}  // namespace

HeaderLayout::HeaderLayout(QWidget* title) {
  setContentsMargins({});
  addWidget(title);
  items_.back().part = Part::Title;
}

void HeaderLayout::add_control(QWidget* control) {
  addWidget(control);
  std::ranges::stable_sort(items_, {}, &Entry::part);
}

void HeaderLayout::add_tool(QWidget* tool) {
  addWidget(tool);
  items_.back().part = Part::Tool;
  std::rotate(std::ranges::find(items_, Part::Tool, &Entry::part), items_.end() - 1, items_.end());
}

void HeaderLayout::addItem(QLayoutItem* item) {
  items_.push_back({std::unique_ptr<QLayoutItem>(item)});
  invalidate();
}

QLayoutItem* HeaderLayout::itemAt(int index) const {
  return index >= 0 && index < count() ? items_[static_cast<std::size_t>(index)].item.get()
                                       : nullptr;
}

QLayoutItem* HeaderLayout::takeAt(int index) {
  if (itemAt(index) == nullptr) return nullptr;
  QLayoutItem* item = items_[static_cast<std::size_t>(index)].item.release();
  items_.erase(items_.begin() + index);
  return item;
}

std::vector<QLayoutItem*> HeaderLayout::shown(Part part) const {
  std::vector<QLayoutItem*> items;
  for (const Entry& entry : items_) {
    if (entry.part == part && !entry.item->isEmpty()) items.push_back(entry.item.get());
  }
  return items;
}

int HeaderLayout::row_height() const {
  int height = 0;
  for (const Entry& entry : items_) height = std::max(height, entry.item->sizeHint().height());
  return height;
}

QSize HeaderLayout::minimumSize() const {
  int width = width_of_row(shown(Part::Tool), &QLayoutItem::minimumSize);
  for (const QLayoutItem* control : shown(Part::Control))
    width = std::max(width, control->minimumSize().width());
  return {width, row_height()};
}

HeaderLayout::Places HeaderLayout::arrange(int width) const {
  std::vector<QLayoutItem*> tools = shown(Part::Tool);
  std::ranges::reverse(tools);
  const std::vector<QLayoutItem*> controls = shown(Part::Control);
  const int height = row_height();
  const int title_width = width_of_row(shown(Part::Title), &QLayoutItem::sizeHint);
  // Boxes to type in give up their spare width, first to keep one row and then to keep the title.
  const auto usual_or_least = [](const QLayoutItem* item, int& lacking) {
    const int given =
        std::clamp(lacking, 0, std::max(0, item->sizeHint().width() - item->minimumSize().width()));
    lacking -= given;
    return item->sizeHint().width() - given;
  };
  const bool has_one_row = title_width + width_of_row(controls, &QLayoutItem::minimumSize) +
                               width_of_row(tools, &QLayoutItem::minimumSize) - header_gap <=
                           width;
  int lacking = title_width + width_of_row(tools, &QLayoutItem::sizeHint) - header_gap - width;
  if (has_one_row) lacking += width_of_row(controls, &QLayoutItem::sizeHint);

  Places places;
  int right = width;
  for (QLayoutItem* tool : tools) {
    const int own = usual_or_least(tool, lacking);
    places.emplace_back(tool, QRect(right - own, 0, own, height));
    right -= own + header_gap;
  }
  QPoint at;
  for (QLayoutItem* title : shown(Part::Title)) {
    places.emplace_back(
        title, QRect(0, 0, std::max(0, std::min(title->sizeHint().width(), right)), height));
    at.rx() += title_width;
  }
  if (!has_one_row) lacking = 0;
  for (QLayoutItem* control : controls) {
    const int own = std::min(usual_or_least(control, lacking), width);
    if (at.x() + own > right) {
      at = {0, at.y() + height + header_row_gap};
      right = width;
    }
    places.emplace_back(control, QRect(at, QSize(own, height)));
    at.rx() += own + header_gap;
  }
  return places;
}

int HeaderLayout::heightForWidth(int width) const {
  int height = 0;
  for (const auto& place : arrange(width)) height = std::max(height, place.second.bottom() + 1);
  return height;
}

void HeaderLayout::setGeometry(const QRect& rect) {
  QLayout::setGeometry(rect);
  for (const auto& [item, place] : arrange(rect.width())) {
    const int spare = place.height() - item->sizeHint().height();
    item->setGeometry(
        place.translated(rect.topLeft()).adjusted(0, spare / 2, 0, (spare / 2) - spare));
  }
}

}  // namespace tilescope::gui
