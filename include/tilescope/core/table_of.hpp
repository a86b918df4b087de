#pragma once

#include <memory>
#include <type_traits>

#include "tilescope/core/table.hpp"

namespace tilescope {

/// Builds a Table over rows that it keeps alive.
template <typename Row>
class TableOf {
 public:
  explicit TableOf(std::vector<Row> rows)
      : rows_(std::make_shared<const std::vector<Row>>(std::move(rows))),
        table_{rows_->size(), {}} {}

  /// `get` is a member pointer or a function of the row.
  template <typename Get>
  TableOf& add(std::string title, Unit unit, Get get) {
    table_.columns.push_back(
        {std::move(title), unit, [rows = rows_, get = std::move(get)](std::size_t row) {
           return cell_of(std::invoke(get, (*rows)[row]));
         }});
    return *this;
  }
  [[nodiscard]] const std::vector<Row>& rows() const { return *rows_; }
  [[nodiscard]] Table table() const { return table_; }

 private:
  template <typename Value>
  static Cell cell_of(const std::optional<Value>& value) {
    return value ? cell_of(*value) : Cell();
  }
  template <typename Value>
  static Cell cell_of(const Value& value) {
    if constexpr (std::is_integral_v<Value> && !std::is_same_v<Value, bool>) {
      return static_cast<std::int64_t>(value);
    } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
      return std::string(value);
    } else if constexpr (requires { value.value; }) {
      return std::int64_t{value.value};
    } else {
      return value;
    }
  }

  std::shared_ptr<const std::vector<Row>> rows_;
  Table table_;
};

}  // namespace tilescope
