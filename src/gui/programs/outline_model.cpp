#include "gui/programs/outline_model.hpp"

#include <algorithm>

#include "gui/widgets/text.hpp"

namespace tilescope::gui {

void OutlineModel::set_outline(std::shared_ptr<const ProgramOutline> outline) {
  constexpr std::uint32_t most_lines_all_open = 200;
  constexpr std::uint32_t open_depth = 4;
  beginResetModel();
  outline_ = std::move(outline);
  if (open_.size() != outline_->size()) {
    open_.resize(outline_->size());
    for (LineId id; id.value < outline_->size(); ++id.value)
      open_[id.value] =
          outline_->size() <= most_lines_all_open || (*outline_)[id].depth < open_depth;
  }
  relist();
  endResetModel();
}

void OutlineModel::relist() {
  shown_.clear();
  for (LineId id; id.value < outline_->size();
       id = open_[id.value] ? LineId{id.value + 1} : (*outline_)[id].end)
    shown_.push_back(id);
}

void OutlineModel::set_open(LineId line, bool open) {
  beginResetModel();
  open_[line.value] = open;
  relist();
  endResetModel();
}

void OutlineModel::set_all_open(bool open) {
  if (!outline_) return;
  open_.assign(open_.size(), open);
  set_open({0}, open);
}

int OutlineModel::reveal(LineId line) {
  std::optional<LineId> opened;
  for (LineId above = line; (*outline_)[above].depth > 0;) {
    above = (*outline_)[above].parent;
    if (!open_[above.value]) opened = above;
    open_[above.value] = true;
  }
  if (opened) set_open(*opened, true);
  return static_cast<int>(std::ranges::lower_bound(shown_, line) - shown_.begin());
}

QVariant OutlineModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) return {};
  const ProgramId program = (*outline_)[line_at(index.row())].program;
  const QString text =
      (qs(outline_->programs().type(program)) + " " + qs(outline_->programs().name(program)))
          .trimmed();
  return role == Qt::DisplayRole ? text : plain_tooltip(text);
}

}  // namespace tilescope::gui
