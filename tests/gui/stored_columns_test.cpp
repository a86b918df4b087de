#include <catch2/catch.hpp>
#include <set>

#include "gui/session/settings_migration.hpp"
#include "present/tables/comparison_tables.hpp"
#include "present/tables/image_tables.hpp"
#include "present/tables/insight_tables.hpp"
#include "present/tables/layer_tables.hpp"
#include "present/tables/liveness_tables.hpp"
#include "present/tables/memory_tables.hpp"
#include "present/tables/operation_tables.hpp"
#include "present/tables/program_tables.hpp"
#include "present/tables/report_tables.hpp"
#include "present/tables/scope_tables.hpp"
#include "present/tables/trace_tables.hpp"
#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

/// Every table that the window showed with settings of format 1, by the name of its pane.
std::vector<std::pair<QString, Table>> tables_of_format_1() {
  const auto report = open_poplar(corpus("firehose-qr"));
  ReportFiles logs = find_reports(locate(corpus("sigmastar/dual-core").string())).front();
  logs.log_options.chip = "36X";
  const Report log(logs);
  const VariableSources sources(*report, {});
  const auto space = std::make_shared<const AddressSpace>(address_list(*report, TileId{0}));
  const Coverage all{true, true, true, true, true};
  const auto attribution = std::make_shared<const Attribution>(Attribution{.coverage = all});
  const Difference::Row renamed{Listing::Item{.name = "a"}, Listing::Item{.name = "b"}};
  const auto changes = [&](Section section) {
    return difference_table(std::make_shared<const Difference>(Difference{section, {renamed}}),
                            false);
  };
  Finding at_stake;
  at_stake.at_stake = 1;
  at_stake.stake = Finding::Stake::TileBytes;
  const TileImage image{.symbols = {{}}};
  const ProgramDetails details{.vertices = {{}}, .streams = {{}}};

  std::vector<std::pair<QString, Table>> tables{
      {"variables", tile_variable_table(space, 0, sources)},
      {"variables", tile_variable_table(space, 0x4c000, sources)},
      {"interference", neighbour_table({})},
      {"variable-list", mapped_variable_table({})},
      {"sections", section_table(image)},
      {"symbols", symbol_table(image)},
      {"live-variables", live_variable_table({}, sources)},
      {"live-variables", liveness_difference(*report, {Scope()}, {{4}, {107}})},
      {"program-vertices", vertex_group_table({}, {})},
      {"program-streams", program_stream_table(details)},
      {"operations",
       operation_table(std::make_shared<const Operations>(Operations{.attribution = attribution}))},
      {"lines", source_line_table(
                    std::make_shared<const SourceLines>(SourceLines{.attribution = attribution}))},
      {"tensors", tensor_table({}, {})},
      {"ledger", ledger_table(std::make_shared<Ledger>(), false)},
      {"ledger", ledger_table(std::make_shared<Ledger>(), true)},
      {"layers", layers_table(load_layers(log.sigmastar()))},
      {"types", totals_table(std::vector<TypeTotal>())},
      {"findings", finding_table({at_stake})},
      {"what-if-tiles", what_if_table({})},
      {"changes", changes(Section::Variables)},
      {"changes", changes(Section::Steps)},
      {"totals", totals_table(Totals(), Totals())},
      {"options", options_table(*report)},
      {"phase-times", phases_table(*report)},
      {"files", files_table(log)}};
  for (const ItemListing listing :
       {ItemListing::Variables, ItemListing::Code, ItemListing::ByCycles, ItemListing::ByFlops})
    tables.emplace_back("operation-code", item_table({}, listing, all));
  for (const std::vector<Scope>& scopes :
       {std::vector{Scope()}, {Scope(TileId{3}), Scope(IpuId{0})}}) {
    tables.emplace_back("details", details_table(*report, scopes));
    tables.emplace_back("compute-sets", compute_set_table(*report, scopes));
    tables.emplace_back("vertices", vertex_type_table(*report, scopes));
    tables.emplace_back("exchanges", exchange_table(*report, scopes));
    tables.emplace_back("variable-sizes", variable_size_table(*report, scopes));
  }
  return tables;
}

}  // namespace

// A column whose title has changed since must be given its old title here.
TEST_CASE("Each column that settings of format 1 hid by its title is found by its key") {
  const QStringList stored_titles =
      QString(
          "A|Address|Alignment|Always live|At stake|B|Bound by|Category|Cause|Change|"
          "Change (cycles)|Changed|Code|Compute cycles (est.)|Compute set|Constraints|"
          "Control code|Conv|Copy pointers|Core|Cycles|Cycles (measured)|Cycles to gain|Data|"
          "Descriptors|Device|Direction|Duration|Edge pointers|Element|Exchange|Exchange code|"
          "Exchange cycles (est.)|Executions|FLOPs (est.)|Figure|File|Finding|IPU 0|"
          "IPU 0 − Tile 3|Id|Kind|Layer|Layers|Level|Line|Live peak after|Live peak today|Load|"
          "Loaded|Measure|Memory|Most on a tile|Name|Name in A, if another|Note|Of device time|"
          "Of the run|Of wall time|Offset|Operation|Option|Other end|Padding|Phase|Program|"
          "Received|Relation|Relative|Section|Sent|Shape and type|Size|Source|Start|State|"
          "Status|Step|Step 107|Step 107 − Step 4|Step 4|Store|Stream|Symbol|Tensor|Tile|Tile 3|"
          "Tiles|Today's gaps|Total|Type|Value|Variable|Variables|Vector|Vertex data|"
          "Vertex type|Vertices|Way")
          .split('|');
  QStringList not_found = stored_titles;
  for (const auto& [name, table] : tables_of_format_1()) {
    std::set<std::string> keys;
    for (const Column& column : table.columns) {
      CAPTURE(name.toStdString(), column.title);
      CHECK(keys.insert(column.key).second);
      QString title = QString::fromStdString(column.title);
      if (title == "Allocation overhead") title = "Today's gaps";
      if (title == "Cycles (replayed)") title = "Cycles (measured)";
      if (title == "Overlap saves") title = "Cycles to gain";
      if (!stored_titles.contains(title)) continue;
      CHECK(gui::settings::key_of_stored_title(name, title).toStdString() == column.key);
      not_found.removeAll(title);
    }
  }
  CAPTURE(not_found.join('|').toStdString());
  CHECK(not_found.isEmpty());
}

}  // namespace tilescope::test
