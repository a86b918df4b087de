#pragma once

#include <QDialog>
#include <QListWidget>

#include "gui/session/jobs.hpp"
#include "gui/widgets/controls.hpp"
#include "gui/widgets/text.hpp"
#include "tilescope/storage/file_system.hpp"

namespace tilescope::gui {

/// Browses a server's folders. It connects only on Enter, never while a host's name is being typed.
class RemoteDialog : public QDialog {
  Q_OBJECT

 public:
  /// With `connected`, it lists `address` at once.
  RemoteDialog(QWidget* parent, const QString& title, const std::string& address,
               bool connected = false);

  [[nodiscard]] bool busy() const { return jobs_.busy() || marker_.busy(); }

 Q_SIGNALS:
  /// The location keeps its connection open for as long as it is held.
  void chosen(const tilescope::Location& location);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Listing {
    Location folder;
    std::vector<FileInfo> entries;
  };

  [[nodiscard]] QString folder_text() const;
  void follow_typing();
  /// With `typing`, the address is left as it is, and a folder that is not there is no error.
  void browse(const QString& address, bool typing);
  void show_listing(Listing listing);
  void mark_reports();
  void filter();
  bool complete();
  void enter(const QListWidgetItem* item);
  void choose();

  QLineEdit* address_ = make_line_edit("address", tr("user@host:path"), 10'000);
  QListWidget* entries_ = new QListWidget;
  QLabel* status_ = make_paragraph({}, "muted");
  std::optional<Listing> listing_;
  /// The address, as typed, that `listing_` is of or is being made for.
  QString listed_text_;
  JobRunner jobs_;
  JobSlot browsing_;
  JobRunner marker_;
  std::array<JobSlot, 6> marking_;
};

}  // namespace tilescope::gui
