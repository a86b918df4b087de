#include "gui/panes/saving.hpp"

#include <QCoreApplication>
#include <QMessageBox>
#include <QPointer>
#include <QSaveFile>
#include "gui/session/threads.hpp"

namespace tilescope::gui {

QString save_file(const QString& path, const QByteArray& contents) {
  QSaveFile file(path);
  if (file.open(QIODevice::WriteOnly) && file.write(contents) == contents.size() && file.commit())
    return {};
  return QObject::tr("%1: cannot be written: %2").arg(path, file.errorString());
}

void save_in_background(const QString& path, const QByteArray& contents, QWidget* parent) {
  // Not a job: closing the report or pressing Cancel must not lose the file.
  in_background([path, contents, owner = QPointer(parent)] {
    const QString error = save_file(path, contents);
    if (error.isEmpty()) return;
    on_gui_thread([error, owner] {
      auto* box = new QMessageBox(QMessageBox::Warning, QObject::tr("Export failed"), {},
                                  QMessageBox::Ok, owner);
      box->setAttribute(Qt::WA_DeleteOnClose);
      box->setTextFormat(Qt::PlainText);
      box->setText(error);
      box->open();
    });
  });
}

}  // namespace tilescope::gui
