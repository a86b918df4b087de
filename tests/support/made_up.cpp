#include "support/made_up.hpp"

#include <fmt/core.h>

namespace tilescope::test {

void write_contexts(const Path& folder, const Json& contexts, const Json& strings) {
  std::string bytes;
  Json::to_cbor({{"contexts", contexts}, {"stringTable", strings}}, bytes);
  write_file(folder / "debug.cbor", bytes);
}

void write_long_program(const Path& folder, int steps) {
  sample::write_sample(small_sample(), folder);
  const std::int64_t root = query_one(folder, "SELECT count(*) FROM programs");
  const std::int64_t first_step = query_one(folder, "SELECT count(*) FROM depth_first_steps");
  // Each id as a varint of three bytes, leading zeros included.
  std::string children;
  for (std::int64_t id = root + 1; id <= root + steps; ++id)
    children += fmt::format("{:02x}{:02x}{:02x}", id / 16'384, id / 128 % 128, (id % 128) + 128);
  edit_profile(
      folder,
      fmt::format(
          "BEGIN; CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 "
          "FROM n WHERE i < {2}) SELECT i FROM n;"
          "INSERT INTO programs (id, variant, children) VALUES ({0}, 1, x'{3}');"
          "INSERT INTO programs (id, variant, name) SELECT {0} + i, 20, 'step ' || i FROM n;"
          "INSERT INTO control_programs VALUES (NULL, 1, {0});"
          "INSERT INTO depth_first_steps VALUES ({1}, {0}, NULL);"
          "INSERT INTO depth_first_steps SELECT {1} + i, {0} + i, {1} FROM n; COMMIT",
          root, first_step, steps, children));
}

void write_operation_chain(const Path& folder, int operations) {
  Json contexts = Json::array();
  const auto tensor = [](int number) { return fmt::format("t{}", number); };
  for (int id = 1; id <= operations; ++id) {
    contexts.push_back({{"id", id},
                        {"layer", "popart"},
                        {"category", "op"},
                        {"opName", fmt::format("op{}", id)},
                        {"inputs", Json::array({tensor(id - 1), tensor(id - 7)})},
                        {"outputs", {tensor(id)}}});
  }
  write_contexts(folder, contexts);
}

}  // namespace tilescope::test
