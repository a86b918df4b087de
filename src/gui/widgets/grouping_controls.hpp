#pragma once

#include <optional>

#include "gui/widgets/controls.hpp"

namespace tilescope::gui {

/// Chooses how to group rows: not at all, by the first parts of their names, or by an expression.
class GroupingControls : public QWidget {
  Q_OBJECT

 public:
  GroupingControls();

  [[nodiscard]] std::optional<std::size_t> path_depth() const;
  /// Empty unless grouping is by expression.
  [[nodiscard]] std::string pattern() const {
    return by_pattern() ? pattern_->text().toStdString() : std::string();
  }

 Q_SIGNALS:
  void changed();

 private:
  [[nodiscard]] bool by_pattern() const { return choice_->currentIndex() == choice_->count() - 1; }

  QComboBox* choice_;
  QLineEdit* pattern_;
};

}  // namespace tilescope::gui
