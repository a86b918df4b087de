#pragma once

#include <QMainWindow>

#include "gui/shell/report_tab.hpp"
#include "gui/shell/start_page.hpp"

namespace tilescope::gui {

/// The start page and a tab for each report.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();

  ReportTab* open(OpenRequest request);
  /// Null on the start page.
  [[nodiscard]] ReportTab* current_tab() const {
    return qobject_cast<ReportTab*>(tabs_->currentWidget());
  }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  bool focusNextPrevChild(bool next) override;

 private:
  void add_file_menu();
  void add_view_menu();
  void add_zoom_actions(QMenu* menu);
  void add_help_menu();
  void show_preferences();
  void close_tab(ReportTab* tab);
  void choose(bool folder);
  /// With `to_compare`, it is opened beside the current report.
  void choose_remote(bool to_compare = false);
  void fill_compare_menu(QMenu* menu);
  void compare_with(std::string other, std::shared_ptr<const FileSystem> connection = {});
  void choose_html_file();
  void choose_copy_folder();
  void name_tab(ReportTab* tab);
  void remember(const ReportFiles& files);
  /// Calls `action` with the current report's session, if there is one.
  void with_session(const std::function<void(Session&)>& action) const;

  QTabWidget* tabs_ = new QTabWidget;
  StartPage* start_ = new StartPage;
};

}  // namespace tilescope::gui
