#include "gui/widgets/file_dialogs.hpp"

#include <QFileDialog>

namespace tilescope::gui {
namespace {

void open_dialog(QFileDialog* dialog, const PathChosen& chosen) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, dialog->parent(), chosen);
  dialog->open();
}

}  // namespace

void ask_for_file(QWidget* owner, const QString& title, const PathChosen& chosen,
                  const QString& start_folder) {
  auto* dialog = new QFileDialog(owner, title, start_folder);
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->setOption(QFileDialog::ReadOnly);
  open_dialog(dialog, chosen);
}

void ask_for_folder(QWidget* owner, const QString& title, const PathChosen& chosen, FolderUse use,
                    const QString& start_folder) {
  auto* dialog = new QFileDialog(owner, title, start_folder);
  dialog->setFileMode(QFileDialog::Directory);
  dialog->setOption(QFileDialog::ReadOnly, use == FolderUse::Reading);
  open_dialog(dialog, chosen);
}

void ask_where_to_save(QWidget* owner, const QString& title, const QString& name,
                       const QString& filters, const PathChosen& chosen) {
  auto* dialog = new QFileDialog(owner, title, QDir::home().filePath(name), filters);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(QFileInfo(name).suffix());
  open_dialog(dialog, chosen);
}

}  // namespace tilescope::gui
