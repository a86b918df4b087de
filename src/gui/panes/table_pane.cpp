#include "gui/panes/table_pane.hpp"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QStyledItemDelegate>

#include "gui/panes/what_if_menu.hpp"
#include "gui/session/settings.hpp"

namespace tilescope::gui {
namespace {

constexpr int widest_column = 360;
constexpr int narrowest_name = 220;

/// Qt measures wrapped text without the style sheet's padding, and then cuts off the last line.
class WrappingDelegate : public QStyledItemDelegate {
 public:
  explicit WrappingDelegate(QTableView* view) : QStyledItemDelegate(view), view_(view) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                               const QModelIndex& index) const override {
    if (index.column() + 1 < index.model()->columnCount())
      return QStyledItemDelegate::sizeHint(option, index);
    const int width = view_->columnWidth(index.column());
    const QRect text = option.fontMetrics.boundingRect(0, 0, std::max(width - 18, 40), 0,
                                                       Qt::TextWordWrap, index.data().toString());
    return {width, text.height() + 8};
  }

 private:
  QTableView* view_;
};

/// Gives the first column of text whatever room the others leave.
class StretchFirstText : public QObject {
 public:
  StretchFirstText(QTableView* view, TableModel* model)
      : QObject(view), view_(view), model_(model) {
    view->viewport()->installEventFilter(this);
  }

  static void apply(QTableView* view, const Table& table) {
    const auto name = std::ranges::find(table.columns, Unit::Text, &Column::unit);
    if (name == table.columns.end() || view->wordWrap()) return;
    const auto section = static_cast<int>(name - table.columns.begin());
    const int others = view->horizontalHeader()->length() - view->columnWidth(section);
    const int wanted = view->property("name-width").toInt();
    // On a wide pane, the figures stay near their names.
    view->setColumnWidth(section, std::clamp(view->viewport()->width() - others,
                                             std::min(wanted, narrowest_name), wanted + 160));
  }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Resize) apply(view_, model_->table());
    return false;
  }

 private:
  QTableView* view_;
  TableModel* model_;
};

}  // namespace

TablePane::TablePane(Session& session, const char* name, const QString& title)
    : DataPane(session, name, title) {
  view_->setModel(model_);
  view_->setSelectionBehavior(QAbstractItemView::SelectRows);
  view_->setShowGrid(false);
  view_->setWordWrap(false);
  view_->setTabKeyNavigation(false);
  view_->setAlternatingRowColors(true);
  view_->setTextElideMode(Qt::ElideMiddle);
  view_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  view_->verticalHeader()->hide();
  view_->verticalHeader()->setMinimumSectionSize(1);
  view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  QHeaderView* header = view_->horizontalHeader();
  header->setHighlightSections(false);
  header->setResizeContentsPrecision(200);
  header->setSortIndicatorClearable(true);
  header->setSortIndicator(-1, Qt::AscendingOrder);
  view_->setSortingEnabled(true);
  new StretchFirstText(view_, model_);
  set_content(view_);

  auto* menu = new QMenu(this);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { fill_menu(menu); });

  for (QWidget* widget : std::initializer_list<QWidget*>{view_, header}) {
    widget->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(widget, &QWidget::customContextMenuRequested, menu,
            [menu, widget](QPoint at) { menu->popup(widget->mapToGlobal(at)); });
  }
  QLineEdit* filter = make_line_edit("filter", tr("Filter"), 150);
  filter->setClearButtonEnabled(true);
  add_tool(make_menu_button(tr("Columns, copy and export"), menu));
  add_tool(filter);
  add_tool(count_);

  connect(filter, &QLineEdit::textChanged, model_, &TableModel::set_filter);
  connect(model_, &TableModel::modelReset, this, &TablePane::restore_selection);
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &TablePane::take_selection);
  connect(view_, &QTableView::activated, this, [this](const QModelIndex& index) {
    Q_EMIT row_activated(model_->shown_rows()[static_cast<std::size_t>(index.row())]);
  });
  new QShortcut(
      QKeySequence::Copy, view_, this, [this] { copy(); }, Qt::WidgetShortcut);
  new QShortcut(
      QKeySequence::Find, view_, filter, [filter] { filter->setFocus(); }, Qt::WidgetShortcut);
}

void TablePane::set_table(Table table, std::function<bool(std::size_t)> emphasised) {
  selected_.clear();
  model_->set_table(std::move(table), std::move(emphasised));

  show_sorting();
  QMetaObject::invokeMethod(this, &TablePane::fit_columns, Qt::QueuedConnection);
}

void TablePane::show_sorting() {
  const QSignalBlocker blocker(view_->horizontalHeader());
  view_->horizontalHeader()->setSortIndicator(model_->sort_column(), model_->sort_order());
  view_->horizontalHeader()->viewport()->update();
}

void TablePane::wrap_last_column() {
  view_->setWordWrap(true);
  view_->setItemDelegate(new WrappingDelegate(view_));
  view_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  view_->verticalHeader()->setMinimumSectionSize(view_->verticalHeader()->defaultSectionSize());
  view_->horizontalHeader()->setStretchLastSection(true);
  connect(view_->horizontalHeader(), &QHeaderView::sectionResized, view_,
          &QTableView::resizeRowsToContents);
  connect(model_, &TableModel::modelReset, view_, &QTableView::resizeRowsToContents,
          Qt::QueuedConnection);
}

void TablePane::fit_columns() {
  const QStringList hidden = settings::hidden_columns(objectName());
  const std::vector<Column>& columns = model_->table().columns;
  bool named = false;
  for (int section = 0; section < model_->columnCount(); ++section) {
    const Column& column = columns[static_cast<std::size_t>(section)];
    view_->setColumnHidden(section, hidden.contains(qs(column.key)));
    // The header's own hint reserves a wide space for a sort arrow in every column.
    const int title_width = fontMetrics().horizontalAdvance(qs(title_with_unit(column))) + 30;
    const int width = std::max(
        static_cast<QAbstractItemView*>(view_)->sizeHintForColumn(section) + 2, title_width);
    if (column.unit == Unit::Text && !std::exchange(named, true))
      view_->setProperty("name-width", width);
    const bool last = section + 1 == model_->columnCount();
    if (!last || !view_->wordWrap())
      view_->setColumnWidth(section, last ? width : std::min(width, widest_column));
  }
  StretchFirstText::apply(view_, model_->table());
}

void TablePane::select_rows(std::vector<std::size_t> rows) {
  if (rows == selected_) return;
  selected_ = std::move(rows);
  restore_selection();
}

void TablePane::restore_selection() {
  const QScopedValueRollback guard(restoring_, true);
  const std::vector<std::size_t>& shown = model_->shown_rows();
  const auto total = static_cast<std::int64_t>(model_->table().row_count);
  count_->setText(std::ssize(shown) == total
                      ? QString()
                      : tr("%1 of %2").arg(count_text(std::ssize(shown)), count_text(total)));
  std::vector<std::size_t> sorted = selected_;
  std::ranges::sort(sorted);
  QItemSelection selection;
  for (int position = 0; position < std::ssize(shown) && !sorted.empty(); ++position) {
    if (std::ranges::binary_search(sorted, shown[static_cast<std::size_t>(position)])) {
      selection.select(model_->index(position, 0),
                       model_->index(position, model_->columnCount() - 1));
    }
  }
  view_->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
  if (!selection.empty()) {
    view_->selectionModel()->setCurrentIndex(selection.front().topLeft(),
                                             QItemSelectionModel::NoUpdate);
    const QModelIndex first = selection.front().topLeft();
    if (!view_->viewport()->rect().contains(0, view_->rowViewportPosition(first.row()) + 8))
      view_->scrollTo(first, QAbstractItemView::PositionAtCenter);
  }
}

void TablePane::take_selection() {
  if (restoring_) return;
  const std::vector<std::size_t>& shown = model_->shown_rows();
  if (view_->selectionMode() == QAbstractItemView::MultiSelection) {
    std::erase_if(selected_, [&](std::size_t row) { return std::ranges::count(shown, row) > 0; });
  } else {
    selected_.clear();
  }
  for (const QItemSelectionRange& range : view_->selectionModel()->selection()) {
    selected_.insert(selected_.end(), shown.begin() + range.top(),
                     shown.begin() + range.bottom() + 1);
  }
  Q_EMIT selection_changed();
}

std::vector<std::size_t> TablePane::shown_columns() const {
  std::vector<std::size_t> columns;
  for (int section = 0; section < model_->columnCount(); ++section) {
    if (!view_->isColumnHidden(section)) columns.push_back(static_cast<std::size_t>(section));
  }
  return columns;
}

QByteArray TablePane::csv() const {
  return QByteArray::fromStdString(to_csv(model_->table(), model_->shown_rows(), shown_columns()));
}

void TablePane::copy() const {
  const std::vector<std::size_t>& rows = selected_.empty() ? model_->shown_rows() : selected_;
  QApplication::clipboard()->setText(
      QString::fromStdString(to_csv(model_->table(), rows, shown_columns(), '\t')));
}

void TablePane::fill_menu(QMenu* menu) {
  menu->clear();
  if (const Table& table = model_->table();
      has_content() && table.subject && selected_.size() == 1) {
    if (const RowSubject subject = table.subject(selected_.front()); !subject.name.empty())
      add_what_if_actions(menu, session(), subject);
  }
  menu->addAction(selected_.empty() ? tr("Copy all rows") : tr("Copy selected rows"), this,
                  [this] { copy(); })
      ->setEnabled(has_content());
  menu->addAction(
          tr("Export as CSV…"), this,
          [this] { save_as(tr("CSV (*.csv)"), "csv", [this](const QString&) { return csv(); }); })
      ->setEnabled(has_content());
  QMenu* sorting = menu->addMenu(tr("Sort by"));

  connect(menu, &QMenu::aboutToShow, sorting, &QObject::deleteLater);
  sorting->setEnabled(has_content());
  menu->addSeparator();
  for (int section = 0; has_content() && section < model_->columnCount(); ++section) {
    const Column& column = model_->table().columns[static_cast<std::size_t>(section)];
    const QString title = qs(column.title);
    sorting->addAction(without_mnemonics(title), this, [this, section] {
      const bool again =
          model_->sort_column() == section && model_->sort_order() == Qt::AscendingOrder;
      model_->sort(section, again ? Qt::DescendingOrder : Qt::AscendingOrder);
      show_sorting();
    });
    QAction* action =
        menu->addAction(without_mnemonics(title), this, [this, key = qs(column.key)](bool shown) {
          QStringList hidden = settings::hidden_columns(objectName());
          hidden.removeAll(key);
          if (!shown) hidden.append(key);
          settings::set_hidden_columns(objectName(), hidden);
          fit_columns();
        });
    action->setCheckable(true);
    action->setChecked(!view_->isColumnHidden(section));
    action->setEnabled(!action->isChecked() || shown_columns().size() > 1);
  }
}

}  // namespace tilescope::gui
