#include "gui/insights/insights_view.hpp"

#include "gui/charts/bars_plot.hpp"
#include "gui/details/links.hpp"
#include "tilescope/present/insight_tables.hpp"

namespace tilescope::gui {

InsightsView::InsightsView(Session& session)
    : session_(session),
      list_(new TablePane(session, "findings", tr("Findings"))),
      chart_(new ChartPane(session, "stakes", tr("At stake, as a share of a tile or of the run"))),
      details_(new InfoPane(session, "finding", {})),
      check_all_(make_button(tr("Check everything"), this, [this] { load_the_rest(); })) {
  verdict_->setObjectName("insights-verdict");
  check_all_->setObjectName("check-all");
  check_all_->setToolTip(tr("Apply the other rules too, which read most of the report."));
  check_all_->hide();
  list_->set_loader([this] { load(); });
  QSplitter* split = make_splitter(
      "insights-split", Qt::Horizontal,
      {{make_splitter("findings-split", Qt::Vertical, {{list_, 56}, {chart_, 44}}), 46},
       {details_, 54}});
  QVBoxLayout* findings = column({holding(row({verdict_, nullptr, check_all_}))});
  findings->addWidget(split, 1);
  tabs_ = make_tabs("insight-tabs", {{tr("Findings"), holding(findings)}});
  tabs_->setTabBarAutoHide(true);
  if (session.report().kind() == ReportKind::Poplar)
    tabs_->addTab(what_if_ = new WhatIfPage(session), tr("What-If"));
  setLayout(column({tabs_}));
  connect(list_, &DataPane::failed, this, [this] {
    verdict_->clear();
    for (DataPane* pane : std::initializer_list<DataPane*>{chart_, details_})
      pane->show_message({}, list_->message());
  });
  connect(list_, &TablePane::selection_changed, this, [this] {
    if (list_->selected_rows().size() == 1) show_finding(list_->selected_rows().front());
  });
  connect(list_, &TablePane::row_activated, this,
          [this](std::size_t row) { go_to(insights_.findings.at(row)); });
  connect(chart_->widget(), &ChartWidget::item_clicked, this,
          [this](Item item) { show_finding(static_cast<std::size_t>(item)); });
}

ChartPane* InsightsView::main_chart() {
  tabs_->setCurrentIndex(0);
  return chart_;
}

void InsightsView::load() {
  completing_.drop();
  list_->load(
      [](const Report& report, const Progress& progress) {
        return find_insights(report, Depth::Quick, progress);
      },
      [this](Insights insights) {
        show_insights(std::move(insights));
        // Nobody's network is given gigabytes to move without being asked.
        constexpr std::uint64_t small_report_bytes = 64U << 20U;
        const ReportFiles& files = session_.report().files();
        const bool cheap = !files.folder.is_remote() ||
                           std::ranges::all_of(files.files, [](const ReportFile& file) {
                             return file.info.size_bytes < small_report_bytes;
                           });
        if (!insights_.complete && cheap) load_the_rest();
      });
}

void InsightsView::load_the_rest() {
  check_all_->hide();
  session_.jobs().run(
      completing_,
      [report = session_.shared_report()](const Progress& progress) {
        return find_insights(*report, Depth::Complete, progress);
      },
      [this](Insights insights) { show_insights(std::move(insights)); },
      [this](const JobFailure&) { check_all_->show(); });
}

void InsightsView::show_insights(Insights insights) {
  const std::vector<std::size_t> chosen = list_->selected_rows();
  const std::string rule =
      chosen.empty() || chosen.front() == 0 || chosen.front() >= insights_.findings.size()
          ? ""
          : insights_.findings[chosen.front()].rule;
  insights_ = std::move(insights);
  const std::vector<Finding>& findings = insights_.findings;
  verdict_->setText(qs(insights_.verdict()));
  set_role(verdict_, insights_.healthy() ? "good" : "danger");
  check_all_->setVisible(!insights_.complete);
  list_->set_table(finding_table(findings), [findings](std::size_t row) {
    return findings[row].severity != Finding::Severity::Note;
  });
  const QString partly =
      insights_.unchecked.empty()
          ? QString()
          : tr("Some rules could not be applied: the pane beside this says why.");
  list_->set_note(insights_.complete ? partly
                                     : tr("So far, only the fullest tile has been looked at."));
  std::vector<BarsPlot::Bar> bars;
  bars.reserve(findings.size());
  for (const Finding& finding : findings)
    bars.push_back(
        {qs(finding.title), finding.share * 100,
         finding.at_stake > 0 ? qs(display_text(finding.share, Unit::Fraction)) : QString()});
  chart_->show_content();
  chart_->set_plot(std::make_shared<BarsPlot>(std::move(bars), AxisUnit::Count, tr("Percent")));
  if (findings.empty()) {
    for (DataPane* pane : std::initializer_list<DataPane*>{chart_, details_})
      pane->show_message({}, tr("No rule finds anything to fix in this report."));
    return;
  }
  show_finding(static_cast<std::size_t>(std::ranges::find(findings, rule, &Finding::rule) -
                                        findings.begin()) %
               findings.size());
}

void InsightsView::show_finding(std::size_t index) {
  const Finding& finding = insights_.findings.at(index);
  list_->select_rows({index});
  chart_->set_selected({static_cast<Item>(index)});
  constexpr std::array places{QT_TR_NOOP("Show it in Memory"), QT_TR_NOOP("Show it in Liveness"),
                              QT_TR_NOOP("Show it in the Program Tree"),
                              QT_TR_NOOP("Show it in the Trace"), QT_TR_NOOP("Show it in Layers")};
  Info info;
  info.text(qs(finding.message)).heading(tr("What to do")).text(qs(finding.advice));
  info.link(tr("View"), tr(places.at(static_cast<std::size_t>(finding.place.kind))),
            [this, finding] { go_to(finding); });
  if (finding.source) add_source_link(info, session_, *finding.source);
  if (what_if_ != nullptr && !finding.variable.empty() && finding.rule != "gaps") {
    for (const auto& [action, text] : {std::pair(Change::Action::Halve, tr("Halve %1")),
                                       {Change::Action::Spread, tr("Spread %1")}}) {
      info.link(action == Change::Action::Halve ? tr("What-if") : QString(),
                text.arg(qs(finding.variable)), [this, change = Change{action, finding.variable}] {
                  what_if_->add_change(change);
                  tabs_->setCurrentWidget(what_if_);
                });
    }
  }
  if (!finding.evidence.empty()) info.heading(tr("Evidence")).facts(finding.evidence);
  for (const std::string& reason : insights_.unchecked)
    info.paragraph(tr("Not checked: %1").arg(qs(reason)));
  details_->show_content();
  details_->set_title(qs(finding.title));
  details_->set_info(std::move(info));
}

void InsightsView::go_to(const Finding& finding) {
  constexpr std::array views{ViewId::Memory, ViewId::Liveness, ViewId::Programs, ViewId::Trace,
                             ViewId::Layers};
  const Finding::Place& place = finding.place;
  const bool of_memory = finding.stake == Finding::Stake::TileBytes;
  // The tile comes first, since choosing another forgets the step and the variable.
  session_.select([&](Selection& next) {
    next.view = views.at(static_cast<std::size_t>(place.kind));
    if (of_memory) next.scopes = {finding.tile ? Scope(*finding.tile) : Scope()};
  });
  session_.amend([&](Selection& next) {
    if (place.variable && finding.tile) next.variable = {place.variable, finding.lowered_variable};
    next.steps = place.step ? std::vector{*place.step} : std::vector<StepId>();
    next.program = place.program;
    next.executed = place.executed;
    next.layer = place.layer;
    if (finding.source) next.line = finding.source;
  });
}

}  // namespace tilescope::gui
