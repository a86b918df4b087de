#pragma once

#include <QDoubleSpinBox>

#include "gui/widgets/controls.hpp"
#include "tilescope/report/discovery.hpp"

namespace tilescope::gui {

/// Fills in the chip and the clock that the user last chose, where none is given.
void recall_log_options(ReportFiles& files);

/// What a SigmaStar log does not say: its chip and its clock.
class LogControls : public QWidget {
  Q_OBJECT

 public:
  /// With `offers_files`, it also has a menu to name a model or a printout.
  LogControls(const ReportFiles& files, bool offers_files);

  /// Also remembers the chip and the clock for the next log.
  LogOptions confirm();

 Q_SIGNALS:
  void changed();

 private:
  QWidget* make_split_box();
  void choose_file(const QString& title, const std::function<void(Location)>& take);

  LogOptions options_;
  bool is_binary_;
  QComboBox* chip_;
  QDoubleSpinBox* frequency_ = new QDoubleSpinBox;
};

/// Asks for the chip of the first log that is opened.
QWidget* make_chip_question(const ReportFiles& files, QObject* owner,
                            const std::function<void(LogOptions)>& answered);

}  // namespace tilescope::gui
