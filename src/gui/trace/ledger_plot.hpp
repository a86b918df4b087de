#pragma once

#include "gui/charts/plot.hpp"
#include "tilescope/analysis/trace/ledger.hpp"

namespace tilescope::gui {

/// A bar for each cause that has any cycles, cut into its entries. Items are positions in
/// Ledger::entries.
class LedgerPlot : public Plot {
 public:
  /// With `device_only`, waits for the host are named but not drawn, so that the rest has room.
  LedgerPlot(std::shared_ptr<const Ledger> ledger, bool device_only);

  [[nodiscard]] Window extent() const override {
    return {{0, longest_}, {0, static_cast<double>(rows_.size())}};
  }
  [[nodiscard]] QMarginsF margins(const QFontMetricsF& font) const override {
    return {font.horizontalAdvance(tr("Exchange between IPUs")) + 24, 2, 8, font.height() + 8};
  }
  void paint(QPainter& painter, const Frame& frame) const override;
  void paint_overview(QPainter& painter, const Frame& frame) const override {
    paint_bars(painter, frame, false);
  }
  [[nodiscard]] std::vector<LegendEntry> legend() const override;
  [[nodiscard]] std::optional<Item> item_at(const Frame& frame, QPointF pixel) const override;
  [[nodiscard]] QString describe(Item item) const override;
  [[nodiscard]] Window bounds_of(Item item) const override {
    return item < std::ssize(bounds_) ? bounds_[static_cast<std::size_t>(item)] : extent();
  }

 private:
  /// Across the bars.
  [[nodiscard]] Span span_of(Cause cause) const;
  [[nodiscard]] bool is_drawn(Cause cause) const;
  void paint_bars(QPainter& painter, const Frame& frame, bool labelled) const;

  std::shared_ptr<const Ledger> ledger_;
  bool device_only_;
  std::vector<Cause> rows_;
  std::vector<Window> bounds_;
  double longest_ = 1;
};

}  // namespace tilescope::gui
