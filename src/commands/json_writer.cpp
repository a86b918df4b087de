#include "commands/json_writer.hpp"

#include <algorithm>
#include <ostream>

namespace tilescope::commands {
namespace {

/// The members of an object that is parsed from text of our own, which repeats no key.
template <typename Key, typename Value, typename Less, typename Allocator>
struct DistinctMembers : nlohmann::ordered_map<Key, Value, Less, Allocator> {
  using nlohmann::ordered_map<Key, Value, Less, Allocator>::ordered_map;

  Value& operator[](const Key& key) { return this->emplace_back(key, Value()).second; }
};

/// Json::parse would compare each key with all before it.
Json parse_nested_cell(const std::string& text) {
  return nlohmann::basic_json<DistinctMembers>::parse(text);
}

Json cell_to_json(Cell cell) {
  return std::visit(
      []<typename Value>(Value& value) {
        if constexpr (std::is_same_v<Value, std::monostate>) {
          return Json();
        } else {
          return Json(std::move(value));
        }
      },
      cell);
}

Json value_of(const Column& column, std::size_t row) {
  Cell cell = column.cell(row);
  const auto* text = std::get_if<std::string>(&cell);
  if (text != nullptr && column.unit == Unit::List) return parse_nested_cell(*text);
  return cell_to_json(std::move(cell));
}

class JsonWriter {
 public:
  JsonWriter(std::span<const Table> tables, std::ostream& out) : tables_(tables), out_(out) {}

  void write(const Json& value) {
    if (value.is_binary()) {
      write_table(tables_[value.get_binary().subtype()]);
    } else if (value.is_object()) {
      open('{');
      for (const auto& [key, member] : value.get_ref<const Json::object_t&>()) {
        start_member(key);
        write(member);
      }
      close('}');
    } else if (value.is_array()) {
      open('[');
      for (const Json& element : value) {
        start_element();
        write(element);
      }
      close(']');
    } else {
      write_scalar(value);
    }
  }

  void flush() {
    out_ << text_;
    text_.clear();
  }

 private:
  void write_table(const Table& table) {
    const bool nested = std::ranges::any_of(table.columns, [](const Column& column) {
      return column.key.find('.') != std::string::npos || column.is_left_out_when_missing;
    });
    open('[');
    for (std::size_t row = 0; row < table.row_count; ++row) {
      start_element();
      if (nested) {
        write(row_to_json(table, row));
        continue;
      }
      open('{');
      for (const Column& column : table.columns) {
        start_member(column.key);
        write(value_of(column, row));
      }
      close('}');
    }
    close(']');
  }

  /// The library sets up a serializer for each value, which costs more than a whole row of CSV. So
  /// the plainest values go without it.
  void write_scalar(const Json& value) {
    if (value.type() == Json::value_t::number_integer) {
      text_ += std::to_string(value.get<std::int64_t>());
    } else if (value.is_number_unsigned()) {
      text_ += std::to_string(value.get<std::uint64_t>());
    } else if (value.is_string()) {
      write_text(value.get_ref<const std::string&>());
    } else if (value.is_null()) {
      text_ += "null";
    } else {
      text_ += value.dump();
    }
  }

  void write_text(const std::string& text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(text, is_plain)) {
      text_.append(1, '"').append(text).append(1, '"');
    } else {
      text_ += Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
    }
  }

  void open(char bracket) {
    text_ += bracket;
    ++depth_;
    is_empty_ = true;
  }

  void close(char bracket) {
    --depth_;
    if (!is_empty_) start_line();
    text_ += bracket;
    is_empty_ = false;
  }

  void start_element() {
    constexpr std::size_t buffer_bytes = 1U << 16U;
    if (text_.size() > buffer_bytes) flush();
    if (!is_empty_) text_ += ',';
    is_empty_ = false;
    start_line();
  }

  void start_member(const std::string& key) {
    start_element();
    write_text(key);
    text_ += ": ";
  }

  void start_line() { text_.append(1, '\n').append(2 * depth_, ' '); }

  std::span<const Table> tables_;
  std::ostream& out_;
  std::string text_;
  std::size_t depth_ = 0;
  /// Whether the innermost open array or object has nothing in it yet.
  bool is_empty_ = false;
};

}  // namespace

Json table_placeholder(std::size_t index) {
  // JSON text has no binary values, so this is taken for nothing else.
  return Json::binary({}, index);
}

void add_member(Json& object, std::string key, Json value) {
  if (object.is_null()) object = Json::object();
  object.get_ref<Json::object_t&>().emplace_back(std::move(key), std::move(value));
}

Json row_to_json(const Table& table, std::size_t row) {
  Json object = Json::object();
  // Growing would copy every member, since their keys are constant.
  object.get_ref<Json::object_t&>().reserve(table.columns.size());
  for (const Column& column : table.columns) {
    const std::size_t dot = column.key.find('.');
    Json value = value_of(column, row);
    if (value.is_null() && column.is_left_out_when_missing) continue;
    Json& slot = object[column.key.substr(0, dot)];
    if (dot == std::string::npos) {
      slot = std::move(value);
    } else if (!value.is_null()) {
      add_member(slot, column.key.substr(dot + 1), std::move(value));
    }
  }
  return object;
}

void write_json(const Json& value, std::span<const Table> tables, std::ostream& out) {
  JsonWriter writer(tables, out);
  writer.write(value);
  writer.flush();
  out << '\n';
}

}  // namespace tilescope::commands
