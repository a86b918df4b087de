#include "support/made_up_runs.hpp"

#include <fmt/core.h>

namespace tilescope::test {

void write_run_case(const std::string& name, const Path& folder) {
  const std::string sql = read_file(shared_case("runs/" + name + ".sql"));
  copy_corpus("firehose-qr", folder);
  edit_profile(folder, sql);
}

void write_framework_case(const std::string& name, const Path& folder,
                          const std::string& subfolder) {
  write_run_case("plain", folder / subfolder);
  std::filesystem::remove(folder / subfolder / "debug.cbor");
  write_file(folder / "debug.cbor", read_file(shared_case("frameworks/" + name + ".cbor")));
}

std::string varints_sql(const std::vector<std::int64_t>& values) {
  std::string blob;
  for (const std::int64_t value : values) {
    std::string bytes = fmt::format("{:02x}", 128 + (value % 128));
    for (std::int64_t rest = value / 128; rest > 0; rest /= 128)
      bytes.insert(0, fmt::format("{:02x}", rest % 128));
    blob += bytes;
  }
  return "x'" + blob + "'";
}

void add_even_run(const Path& folder, const std::string& name, const std::vector<EvenStep>& steps) {
  constexpr std::int64_t every_tile = 2944;
  std::int64_t id = query_one(folder, "SELECT count(*) FROM steps");
  std::int64_t clock = query_one(
      folder, "SELECT ifnull(max(cycles_base + active_cycles_to_max), 0) FROM steps_by_ipu");
  std::string sql = fmt::format(
      "BEGIN; INSERT INTO runs VALUES ((SELECT count(*) FROM runs), 0, 0, '{0}', {1}, {1}, NULL, "
      "NULL, NULL);",
      name, steps.size());
  for (const EvenStep& step : steps) {
    sql += fmt::format(
        "INSERT INTO steps (id, type, program) VALUES ({0}, '{1}', {2});"
        "INSERT INTO cycles_by_tile VALUES ({0}, {3});"
        "INSERT INTO steps_by_ipu VALUES ({0}, 0, {4}, 0, 0, 0, {5}, {5}, {5}, {5}, {5}, {5}, {5}, "
        "1472, 1, NULL, 1, {0});",
        id++, step.type, step.program, varints_sql({every_tile, step.cycles}), clock, step.cycles);
    clock += step.cycles;
  }
  edit_profile(folder, sql + "COMMIT");
}

}  // namespace tilescope::test
