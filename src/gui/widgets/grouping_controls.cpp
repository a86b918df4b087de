#include "gui/widgets/grouping_controls.hpp"

namespace tilescope::gui {

GroupingControls::GroupingControls()
    : choice_(make_combo("grouping", tr("Grouping"),
                         {tr("Not grouped"), tr("By name: a"), tr("By name: a/b"),
                          tr("By name: a/b/c"), tr("By name: a/b/c/d"), tr("By expression")},
                         this,
                         [this] {
                           pattern_->setVisible(by_pattern());
                           Q_EMIT changed();
                         })),
      pattern_(make_line_edit("pattern", tr("such as layer\\d+/(\\w+)"), 180)) {
  pattern_->setToolTip(
      tr("Rows are grouped by what the first parentheses capture, or else by the whole match."));
  setLayout(row({choice_, pattern_}));
  pattern_->hide();
  connect(pattern_, &QLineEdit::textChanged, this, &GroupingControls::changed);
}

std::optional<std::size_t> GroupingControls::path_depth() const {
  return choice_->currentIndex() == 0 || by_pattern()
             ? std::nullopt
             : std::optional<std::size_t>(choice_->currentIndex());
}

}  // namespace tilescope::gui
