#include "fuzz/edited_profile.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "storage/big_endian.hpp"
#include "support/fixtures.hpp"

namespace tilescope::fuzz {
namespace {

struct Original {
  struct Table {
    std::string name;
    std::vector<std::string> columns;
    std::int64_t rows = 0;
  };
  Files files;
  std::vector<Table> tables;
};

Original make_original() {
  const test::Scratch scratch;
  sample::write_sample({.ipus = 2,
                        .tiles_per_ipu = 2,
                        .layers = 2,
                        .hidden_size = 8,
                        .sequence_length = 4,
                        .batch_size = 1,
                        .runs = 1},
                       scratch.path());
  test::edit_profile(scratch.path(), "PRAGMA page_size = 1024; VACUUM");
  Original original;
  for (const char* name : {"profile.pop", "debug.cbor"})
    original.files[name] = test::read_file(scratch / name);
  for (const auto& row :
       test::query_text(scratch.path(), "SELECT name FROM sqlite_schema WHERE type = 'table'")) {
    Original::Table table{
        row[0], {}, test::query_one(scratch.path(), "SELECT count(*) FROM " + row[0])};
    for (const auto& column :
         test::query_text(scratch.path(), "SELECT name FROM pragma_table_info('" + row[0] + "')"))
      table.columns.push_back(column[0]);
    original.tables.push_back(table);
  }
  return original;
}

enum class Edit : std::uint8_t {
  Number,
  Step,
  Null,
  Blob,
  Splice,
  Text,
  DeleteRow,
  EveryRow,
  DropColumn,
  DropTable,
  FileBytes,
  Count
};

std::string statement(Edit edit, const Original::Table& table, const std::string& column,
                      std::int64_t row, std::string_view bytes) {
  std::string blob = "x'";
  for (const char byte : bytes) blob += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  blob += '\'';
  const auto number = static_cast<std::int64_t>(storage::big_endian(bytes.substr(0, 8)));
  const std::string where =
      fmt::format("WHERE rowid = (SELECT rowid FROM {} LIMIT 1 OFFSET {})", table.name, row);
  const std::string set = fmt::format("UPDATE {} SET \"{}\" =", table.name, column);
  switch (edit) {
    case Edit::Number:
      return fmt::format("{} {} {}", set, number, where);
    case Edit::Step:
      return fmt::format("{} \"{}\" + {} {}", set, column, (number % 5) - 2, where);
    case Edit::Null:
      return fmt::format("{} NULL {}", set, where);
    case Edit::Blob:
      return fmt::format("{} {} {}", set, blob, where);
    case Edit::Splice:
      return fmt::format(
          "{0} CAST(substr(\"{1}\", 1, {2}) || {3} || substr(\"{1}\", {2} + 2) AS BLOB) {4}", set,
          column, row % 5, blob, where);
    case Edit::Text:
      return fmt::format("{} CAST({} AS TEXT) {}", set, blob, where);
    case Edit::DeleteRow:
      return fmt::format("DELETE FROM {} {}", table.name, where);
    case Edit::EveryRow:
      return fmt::format("{} {}", set, row % 2 == 0 ? std::to_string(number) : blob);
    case Edit::DropColumn:
      return fmt::format("ALTER TABLE {} DROP COLUMN \"{}\"", table.name, column);
    case Edit::DropTable:
      return (row % 2 == 0 ? "DELETE FROM " : "DROP TABLE ") + table.name;
    default:
      return {};
  }
}

}  // namespace

Files edited_sample(std::string_view edits) {
  static const Original original = make_original();
  Files files = original.files;
  std::string& profile = files["profile.pop"];
  const auto size = static_cast<sqlite3_int64>(profile.size());
  profile.resize(profile.size() * 2);
  sqlite3* database = nullptr;
  sqlite3_open(":memory:", &database);
  sqlite3_deserialize(database, "main", reinterpret_cast<unsigned char*>(profile.data()), size,
                      size * 2, 0);
  std::vector<std::pair<std::size_t, std::string_view>> overwrites;
  for (constexpr std::size_t header = 5; edits.size() >= header;) {
    const auto field = [&](std::size_t at) { return static_cast<unsigned char>(edits[at]); };
    const Original::Table& table = original.tables[field(0) % original.tables.size()];
    const auto edit = static_cast<Edit>(field(3) % static_cast<unsigned>(Edit::Count));
    const std::string_view bytes = edits.substr(header, field(4) % 12);
    if (edit == Edit::FileBytes)
      overwrites.emplace_back(storage::big_endian(edits.substr(0, 3)), bytes);
    // A change that the schema forbids is passed over.
    sqlite3_exec(database,
                 statement(edit, table, table.columns[field(1) % table.columns.size()],
                           field(2) % std::max<std::int64_t>(table.rows, 1), bytes)
                     .c_str(),
                 nullptr, nullptr, nullptr);
    edits.remove_prefix(header + bytes.size());
  }
  sqlite3_int64 edited_size = 0;
  sqlite3_serialize(database, "main", &edited_size, SQLITE_SERIALIZE_NOCOPY);
  sqlite3_close(database);
  profile.resize(static_cast<std::size_t>(edited_size));
  for (const auto& [offset, bytes] : overwrites)
    profile.replace(offset % profile.size(), bytes.size(), bytes);
  return files;
}

}  // namespace tilescope::fuzz
