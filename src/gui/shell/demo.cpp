#include "gui/shell/demo.hpp"

#include <QCoreApplication>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "sample/sample.hpp"

namespace tilescope::gui {

std::string demo_folder(const Progress& progress) {
  QDir cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
             "/tilescope/demo");
  // Another build may generate another report.
  const QString build = QString::number(
      QFileInfo(QCoreApplication::applicationFilePath()).lastModified().toSecsSinceEpoch(), 36);
  const QString report = cache.filePath(build + "/demo");
  if (!QFile::exists(report + "/profile.pop")) {
    cache.mkpath(".");
    // Made aside and then renamed, so that a cancelled or a simultaneous start sees none or all.
    const QTemporaryDir scratch(cache.filePath(".new-XXXXXX"));
    if (!scratch.isValid())
      throw std::runtime_error(cache.path().toStdString() + ": the demo cannot be written there");
    sample::write_sample(sample::demo_options(), scratch.filePath("demo").toStdString(), progress);
    if (!QFile::exists(report + "/profile.pop")) {
      for (const QString& old : cache.entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        QDir(cache.filePath(old)).removeRecursively();
      cache.rename(scratch.path(), build);
    }
  }
  return report.toStdString();
}

}  // namespace tilescope::gui
