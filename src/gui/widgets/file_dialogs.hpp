#pragma once

#include <QWidget>
#include <functional>

// Each returns at once. `chosen` is not called if the user cancels, or if `owner` goes first.
namespace tilescope::gui {

using PathChosen = std::function<void(const QString& path)>;

enum class FolderUse : std::uint8_t { Reading, Writing };

void ask_for_file(QWidget* owner, const QString& title, const PathChosen& chosen,
                  const QString& start_folder = {});
void ask_for_folder(QWidget* owner, const QString& title, const PathChosen& chosen,
                    FolderUse use = FolderUse::Reading, const QString& start_folder = {});
/// It starts in the home folder, and not beside a report.
void ask_where_to_save(QWidget* owner, const QString& title, const QString& name,
                       const QString& filters, const PathChosen& chosen);

}  // namespace tilescope::gui
