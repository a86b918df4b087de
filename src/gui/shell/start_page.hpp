#pragma once

#include <QLabel>
#include <QListWidget>

namespace tilescope::gui {

class StartPage : public QWidget {
  Q_OBJECT

 public:
  StartPage();

 Q_SIGNALS:
  void folder_wanted();
  void file_wanted();
  void remote_wanted();
  void demo_wanted();
  void report_chosen(const std::string& path);

 public:
  void show_recent();

 private:
  QListWidget* recent_ = new QListWidget;
  QLabel* no_recent_;
  std::vector<std::string> paths_;
};

}  // namespace tilescope::gui
