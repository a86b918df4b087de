#include "gui/panes/table_model.hpp"

#include <QFont>
#include <algorithm>
#include <numeric>

#include "gui/help/glossary.hpp"
#include "gui/widgets/text.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

QVariant alignment_of(const Column& column) {
  return static_cast<int>((column.unit == Unit::Text ? Qt::AlignLeft : Qt::AlignRight) |
                          Qt::AlignVCenter);
}

QVariant colour_of(const Cell& cell, Unit unit) {
  if (std::holds_alternative<std::monostate>(cell)) return theme().muted;
  const auto* number = std::get_if<std::int64_t>(&cell);
  if (number == nullptr || *number == 0)
    return number == nullptr || unit == Unit::Id ? QVariant() : theme().muted;
  if (unit == Unit::SizeDifference || unit == Unit::CountDifference)
    return *number > 0 ? theme().danger : theme().good;
  return *number < 0 ? theme().danger : QVariant();
}

struct Arrangement {
  Table table;
  std::vector<std::string> words;
  int sort_column = -1;
  Qt::SortOrder order = Qt::AscendingOrder;

  [[nodiscard]] bool passes(std::size_t row) const {
    return std::ranges::all_of(words, [&](const std::string& word) {
      return std::ranges::any_of(table.columns, [&](const Column& column) {
        const Cell cell = column.cell(row);
        return contains_ignoring_case(display_text(cell, column.unit), word) ||
               display_text(cell, Unit::Id) == word;
      });
    });
  }

  std::vector<std::size_t> operator()(const Progress& progress) const {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < table.row_count; ++row) {
      progress.throw_if_cancelled();
      if (passes(row)) rows.push_back(row);
    }
    if (sort_column < 0) return rows;
    std::vector<Cell> keys(table.row_count);
    const Column& column = table.columns[static_cast<std::size_t>(sort_column)];
    for (const std::size_t row : rows) keys[row] = column.cell(row);
    std::ranges::stable_sort(rows, [&](std::size_t a, std::size_t b) {
      // Missing values go last whichever way it is sorted.
      if (keys[a].index() != keys[b].index()) return keys[a].index() > keys[b].index();
      return order == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
    return rows;
  }
};

}  // namespace

void TableModel::set_table(Table table, std::function<bool(std::size_t)> emphasised) {
  beginResetModel();
  table_ = std::move(table);
  emphasised_ = std::move(emphasised);
  rows_ = std::vector<std::size_t>(table_.row_count);
  std::iota(rows_.begin(), rows_.end(), 0);
  endResetModel();
  arranging_.drop();
  if (!words_.empty() || sort_column() >= 0) arrange();
}

void TableModel::set_filter(const QString& text) {
  words_.clear();
  for (const QString& word : text.split(' ', Qt::SkipEmptyParts))
    words_.push_back(word.toStdString());
  arrange();
}

void TableModel::sort(int column, Qt::SortOrder order) {
  sort_key_ = column >= 0 && column < columnCount()
                  ? std::optional(table_.columns[static_cast<std::size_t>(column)].key)
                  : std::nullopt;
  order_ = order;
  arrange();
}

std::optional<int> TableModel::main_column() const {
  const auto found = std::ranges::find_if(table_.columns, [](const Column& column) {
    return column.unit != Unit::Text && column.unit != Unit::Id && column.unit != Unit::List &&
           column.unit != Unit::Address;
  });
  return found == table_.columns.end()
             ? std::nullopt
             : std::optional(static_cast<int>(found - table_.columns.begin()));
}

int TableModel::sort_column() const {
  const auto found = std::ranges::find(table_.columns, sort_key_, &Column::key);
  return found == table_.columns.end() ? -1 : static_cast<int>(found - table_.columns.begin());
}

void TableModel::arrange() {
  constexpr std::size_t most_rows_at_once = 5000;
  Arrangement arrangement{table_, words_, sort_column(), order_};
  if (table_.row_count <= most_rows_at_once) {
    show_rows(arrangement({}));
  } else {
    jobs_.run(arranging_, std::move(arrangement),
              [this](std::vector<std::size_t> rows) { show_rows(std::move(rows)); });
  }
}

void TableModel::show_rows(std::vector<std::size_t> rows) {
  beginResetModel();
  rows_ = std::move(rows);
  endResetModel();
}

int TableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Column& column = table_.columns[static_cast<std::size_t>(index.column())];
  const std::size_t row = rows_[static_cast<std::size_t>(index.row())];
  const auto text = [&] {
    return QString::fromStdString(display_text(column.cell(row), column.unit));
  };
  switch (role) {
    case Qt::DisplayRole:
      return QString::fromStdString(with_short_names(text().toStdString()));
    case Qt::TextAlignmentRole:
      return alignment_of(column);
    case Qt::ForegroundRole:
      return colour_of(column.cell(row), column.unit);
    case Qt::ToolTipRole: {
      const Cell cell = column.cell(row);
      if (std::holds_alternative<std::monostate>(cell))
        return tr("The report has no value for this.");
      return plain_tooltip(
          column.unit == Unit::Size ? exact_bytes_text(std::get<std::int64_t>(cell)) : text());
    }
    case Qt::FontRole: {
      if (!emphasised_ || !emphasised_(row)) return {};
      QFont font;
      font.setBold(true);
      return font;
    }
    default:
      return {};
  }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  const Column& column = table_.columns[static_cast<std::size_t>(section)];
  if (role == Qt::DisplayRole) return qs(title_with_unit(column));
  if (const Term* term = role == Qt::ToolTipRole ? term_in(qs(column.title)) : nullptr)
    return plain_tooltip(term->name + ": " + term->meaning);
  return role == Qt::TextAlignmentRole ? alignment_of(column) : QVariant();
}

}  // namespace tilescope::gui
