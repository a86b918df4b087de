#pragma once

#include "gui/charts/chart_pane.hpp"

namespace tilescope::gui {

/// One page of the side menu.
class View : public QWidget {
  Q_OBJECT

 public:
  /// The chart that --export writes, brought to the front.
  virtual ChartPane* main_chart() = 0;
  /// While it is hidden: frees whatever is large, to be loaded again when it is next shown. What
  /// the user has chosen stays.
  virtual void let_go() {}
};

/// What most of a view's memory goes to. Views of one subject share it.
enum class ViewSubject : std::uint8_t { None, Variables, Costs, Run, Stages, OtherReports };

struct ViewInfo {
  ViewId id;
  /// As --view takes it, and the name of its icon.
  const char* name;
  const char* title;
  /// Null for a kind of report whose side menu does not offer it.
  ForEachKind<View* (*)(Session&)> makers;
  ViewSubject subject = ViewSubject::None;

  [[nodiscard]] bool suits(const ReportFiles& files) const {
    const bool needs_log = id != ViewId::Summary && id != ViewId::Model;
    if (files.is_layer_log() && !files.has_log() && needs_log) return false;
    return makers[files.report_kind()] != nullptr;
  }
  /// A view that does not suit the report says why in its panes.
  [[nodiscard]] View* make(Session& session) const {
    if (const auto maker = makers[session.report().kind()]) return maker(session);
    return makers.poplar != nullptr ? makers.poplar(session) : makers.sigmastar(session);
  }
  [[nodiscard]] QString shortcut() const {
    if (id == ViewId::Pipeline) return "Ctrl+P";
    if (id == ViewId::Sweep) return "Ctrl+E";
    if (id == ViewId::Model) return "Ctrl+M";
    if (id == ViewId::Layers) return "Ctrl+Y";
    return QString("Ctrl+%1").arg(static_cast<int>(id) + 1);
  }
};

}  // namespace tilescope::gui
