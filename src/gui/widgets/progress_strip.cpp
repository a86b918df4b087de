#include "gui/widgets/progress_strip.hpp"

#include "gui/widgets/controls.hpp"

namespace tilescope::gui {

ProgressStrip::ProgressStrip(JobRunner& jobs) : jobs_(jobs) {
  bar_->setTextVisible(false);
  bar_->setFixedWidth(140);
  QPushButton* cancel = make_button(tr("Cancel"), this, [this] { jobs_.cancel_all(); });
  cancel->setObjectName("cancel");
  setLayout(row({stage_, bar_, cancel}));
  hide();
  timer_.setInterval(150);
  connect(&timer_, &QTimer::timeout, this, &ProgressStrip::refresh);
  connect(&jobs, &JobRunner::busy_changed, this, [this] {
    if (!jobs_.busy()) {
      timer_.stop();
      hide();
    } else if (!timer_.isActive()) {
      timer_.start();
    }
  });
}

void ProgressStrip::refresh() {
  const JobRunner::Activity activity = jobs_.activity();
  stage_->setText(activity.stage + "…");
  bar_->setMaximum(activity.fraction < 0 ? 0 : 1000);
  bar_->setValue(static_cast<int>(std::clamp(activity.fraction, 0.0, 1.0) * 1000));
  setVisible(jobs_.busy());
}

}  // namespace tilescope::gui
