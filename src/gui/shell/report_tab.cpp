#include "gui/shell/report_tab.hpp"

#include <QDateTime>
#include <QDir>

#include "gui/shell/demo.hpp"
#include "gui/shell/log_controls.hpp"
#include "gui/widgets/progress_strip.hpp"
#include "tilescope/analysis/memory/fit.hpp"

namespace tilescope::gui {
namespace {

/// Throws why the report's main file cannot be read, unless another of its files can.
void require_something_readable(const Report& report, const Progress& progress) {
  for (const ReportFile& file : report.files().files) {
    const bool substantial = file.kind != FileKind::Framework && file.kind != FileKind::App;
    if (substantial &&
        report.file_state(file.kind, progress).status != FileState::Status::Unreadable)
      return;
  }
  QString note =
      QString::fromStdString(report.file_state(report.files().anchor_kind, progress).note);
  throw_unreadable({}, note.chopped(note.endsWith('.') ? 1 : 0).toStdString());
}

/// The Summary would have little to show but what is missing.
ViewId view_without_profile(const ReportFiles& files) {
  if (files.report_kind() == ReportKind::SigmaStar) return ViewId::Layers;
  for (const auto& [kind, view] : {std::pair(FileKind::Trace, ViewId::Trace),
                                   {FileKind::DebugInfo, ViewId::Operations},
                                   {FileKind::SerializedGraph, ViewId::Graph}}) {
    if (files.find(kind) != nullptr) return view;
  }
  return ViewId::Memory;
}

struct Opened {
  std::shared_ptr<const Report> report;
  std::shared_ptr<const Report> other;
  Selection selection;
};

Opened open_reports(const ReportFiles& files, const OpenRequest& request,
                    const Progress& progress) {
  Opened opened{std::make_shared<const Report>(files, progress), nullptr, request.selection};
  const Report& report = *opened.report;
  require_something_readable(report, progress);
  if (request.other) {
    std::vector<ReportFiles> found = find_reports(locate(*request.other), progress);
    if (found.size() > 1)
      throw_unreadable(*request.other, QObject::tr("holds several reports").toStdString(),
                       QObject::tr("Name the one to compare with.").toStdString());
    if (found.front().report_kind() != files.report_kind())
      throw_unreadable(
          *request.other,
          QObject::tr(
              "cannot be compared with this report: one is a SigmaStar log, and the other is not")
              .toStdString());
    found.front().log_options = {files.log_options.chip, files.log_options.frequency_mhz, {}, {}};
    recall_log_options(found.front());
    opened.other = std::make_shared<const Report>(found.front(), progress);
    require_something_readable(*opened.other, progress);
  } else if (!request.view_chosen && request.selection.view == ViewId::Summary) {
    const TileMemory* memory = report.tile_memory(progress).get();
    if (memory != nullptr && !check_fit(*report.target(), *memory).fits())
      opened.selection.view = ViewId::Insights;
    if (files.find(FileKind::Profile) == nullptr)
      opened.selection.view = view_without_profile(files);
  }
  return opened;
}

}  // namespace

ReportTab::ReportTab(OpenRequest request)
    : request_(std::move(request)), message_(new MessagePanel([this] { find(); })) {
  QVBoxLayout* waiting = column(
      {nullptr, message_, holding(row({nullptr, new ProgressStrip(jobs_), nullptr})), nullptr});
  addWidget(holding(waiting));
  find();
}

QString ReportTab::title() const {
  if (!request_.path) return tr("Demo (synthetic)");
  if (workspace_ == nullptr) return QDir(qs(*request_.path)).dirName();
  const Report& report = workspace_->session().report();
  if (Pairing* pairing = workspace_->pairing())
    return tr("%1 → %2").arg(qs(report.files().title), qs(pairing->b().report().files().title));
  return report.synthetic() ? tr("%1 (synthetic)").arg(qs(report.files().title))
                            : qs(report.files().title);
}

void ReportTab::reload() {
  if (workspace_ != nullptr) {
    workspace_->reload();
  } else {
    find();
  }
}

void ReportTab::find() {
  setCurrentIndex(0);
  choices_.clear();
  message_->show_text(tr("Opening %1").arg(title()));
  jobs_.run(
      opening_,
      [request = request_](const Progress& progress) {
        ReportRequest named = request.logs;
        named.path = request.path ? *request.path : demo_folder(progress);
        return find_reports(named, progress);
      },
      [this](std::vector<ReportFiles> reports) {
        if (reports.size() == 1) {
          open(reports.front());
        } else {
          offer(std::move(reports));
        }
      },
      [this](const JobFailure& failure) { show_failure(failure); });
}

void ReportTab::offer(std::vector<ReportFiles> reports) {
  choices_ = std::move(reports);
  auto* list = new QListWidget;
  list->setObjectName("choices");
  list->setAccessibleName(tr("Reports"));
  list->setAlternatingRowColors(true);
  // Rows are measured once, and need the style sheet's padding by then.
  list->ensurePolished();
  for (const ReportFiles& report : choices_) {
    const FileInfo& info = report.find(report.anchor_kind)->info;
    const QString modified = QDateTime::fromSecsSinceEpoch(info.modified_ns / 1'000'000'000)
                                 .toString("yyyy-MM-dd hh:mm");
    list->addItem(QString("%1   (%2, %3)\n%4")
                      .arg(qs(report.title), bytes_text(static_cast<Bytes>(info.size_bytes)),
                           modified, qs(report.anchor.display_path())));
  }
  list->setCurrentRow(0);
  const auto choose = [this, list] {
    open(choices_.at(static_cast<std::size_t>(list->currentRow())));
  };
  connect(list, &QListWidget::activated, this, choose);
  QPushButton* button = make_button(tr("Open"), this, choose);
  set_role(button, "primary");
  QVBoxLayout* layout = column(
      {make_label(tr("There are %1 reports here. Which one?").arg(choices_.size()), "heading"),
       list, holding(row({nullptr, button}))});
  layout->setContentsMargins(80, 40, 80, 40);
  QWidget* page = holding(layout);
  page->setFocusProxy(list);
  ask(page);
}

void ReportTab::ask(QWidget* page) {
  if (QWidget* earlier = widget(1)) earlier->deleteLater();
  setCurrentIndex(addWidget(page));
  page->setFocus();
}

void ReportTab::open(ReportFiles files) {
  recall_log_options(files);
  asks_for_chip_ = files.needs_chip();
  if (asks_for_chip_) {
    ask(make_chip_question(files, this, [this, files](LogOptions options) {
      ReportFiles answered = files;
      answered.log_options = std::move(options);
      open(std::move(answered));
    }));
    return;
  }
  setCurrentIndex(0);
  jobs_.run(
      opening_,
      [files, request = request_](const Progress& progress) {
        return open_reports(files, request, progress);
      },
      [this](Opened loaded) {
        workspace_ = new Workspace(std::move(loaded.report), std::move(loaded.selection),
                                   std::move(loaded.other));
        setCurrentIndex(addWidget(workspace_));
        connect(&workspace_->session(), &Session::report_changed, this, &ReportTab::opened);
        Q_EMIT opened();
      },
      [this](const JobFailure& failure) { show_failure(failure); });
}

void ReportTab::show_failure(const JobFailure& failure) {
  if (failure.cancelled || failure.disconnected) {
    message_->show_failure(failure);
  } else {
    message_->show_text(tr("This report cannot be opened"), qs(failure.absence.message()));
  }
}

}  // namespace tilescope::gui
