#include <catch2/catch.hpp>
#include <sstream>

#include "commands/result.hpp"
#include "core/table_of.hpp"
#include "present/documents/document.hpp"
#include "support/fixtures.hpp"

namespace tilescope::test {

TEST_CASE("A column that is added once reaches every output, after the released ones") {
  const Table table = TableOf(std::vector<int>{1500})
                          .add("name", "Variable", Unit::Text, [](int) { return "weights"; })
                          .add("padding", "Wasted", Unit::Size, std::identity())
                          .add_shown("share", "Share", Unit::Fraction, [](int) { return 0.5; })
                          .add_data("id", Unit::Id, [](int) { return 7; })
                          .order_data({"id", "name"})
                          .table();
  const auto printed = [&](commands::Format format) {
    std::ostringstream out;
    commands::Result result{.rows = data_of(table)};
    result.fields["rows"] = result.list(table);
    commands::print(result, format, 0, out);
    return out.str();
  };
  CHECK(printed(commands::Format::Csv) == "id,name,padding\n7,weights,1500\n");
  CHECK(parse_json(printed(commands::Format::Json))["rows"] ==
        parse_json(R"([{"id": 7, "name": "weights", "padding": 1500}])"));
  CHECK(printed(commands::Format::Text) ==
        "id  name     padding (bytes)\n 7  weights            1,500\n");
  // What the window shows and exports.
  CHECK(to_csv(table) == "Variable,Wasted (bytes),Share\nweights,1500,0.5\n");
  std::ostringstream html;
  write_html({.blocks = {Document::Rows{table}}}, html);
  CHECK_THAT(html.str(), Catch::Contains(">Wasted (bytes)<") && Catch::Contains(">1,500<") &&
                             Catch::Contains(">50.0%<"));

  CHECK(table.position_of("share") == 2);
  CHECK_THROWS_AS(table.position_of("Share"), std::out_of_range);
  CHECK(to_csv(data_of(table, {"name", "padding"})) == "id\n7\n");
}

}  // namespace tilescope::test
