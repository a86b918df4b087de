#pragma once

#include <QProgressBar>
#include <QTimer>

#include "gui/session/jobs.hpp"
#include "gui/widgets/text.hpp"

namespace tilescope::gui {

/// Shows what a runner is doing, with a Cancel button, once it has been busy for a moment.
class ProgressStrip : public QWidget {
  Q_OBJECT

 public:
  explicit ProgressStrip(JobRunner& jobs);

 private:
  void refresh();

  JobRunner& jobs_;
  QLabel* stage_ = make_label({}, "muted");
  QProgressBar* bar_ = new QProgressBar;
  QTimer timer_;
};

}  // namespace tilescope::gui
