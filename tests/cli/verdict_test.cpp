#include <catch2/catch.hpp>
#include <sstream>

#include "analysis/attribution/step_names.hpp"
#include "analysis/comparison/parameters.hpp"
#include "support/fixtures.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

Json row_with(const Json& rows, const char* key, const std::string& value) {
  const auto found =
      std::ranges::find(rows, Json(value), [key](const Json& row) { return row[key]; });
  return found == rows.end() ? Json() : *found;
}

std::int64_t sum_by_key(const Json& rows, const char* key) {
  std::int64_t sum = 0;
  for (const Json& row : rows) sum += row[key].get<std::int64_t>();
  return sum;
}

sample::SampleOptions swept_model(std::int64_t batch) {
  return {.tiles_per_ipu = 64,
          .hidden_size = 128,
          .sequence_length = 64,
          .batch_size = batch,
          .runs = 2};
}

}  // namespace

TEST_CASE("The verdict on the real pair says that the device got slower, and why") {
  const Path a = corpus("poplar-json/cluster-1633");
  const Path b = corpus("poplar-json/cluster-1637");
  const Json result = run_json({"diff", a, b});
  const std::string verdict = result["verdict"];
  CHECK_THAT(verdict, Catch::StartsWith("The device got slower by 4,512 cycles") &&
                          Contains("SquaredDifference gave way to") && Contains("Sign") &&
                          Contains("Abs") &&
                          Contains("waiting for the host fell by 76.2 k cycles"));
  CHECK(sum_by_key(result["types"], "cycles_delta") == -71'715);
  CHECK(sum_by_key(result["model_layers"], "cycles_delta") == -71'715);
  CHECK(row_with(result["types"], "type", "SquaredDifference")["b"].is_null());
  CHECK(row_with(result["types"], "type", "Abs")["a"].is_null());

  const Scratch scratch;
  CHECK_THAT(run_cli({"diff", a, b, "--html", scratch / "d.html"}).out, Contains(verdict));
  CHECK_THAT(read_file(scratch / "d.html"), Contains("The device got slower by 4,512 cycles"));
  REQUIRE(run_cli({"baseline", a, "-o", scratch / "a.json"}).status == 0);
  CHECK_THAT(run_json({"check", b, "--against", scratch / "a.json"})["verdict"],
             Contains("slower by 4,512 cycles") && Contains("Sign"));
}

TEST_CASE("The verdict names the parameters that differ, but not dates and folders") {
  const Scratch scratch;
  for (const auto& [name, batch] : {std::pair("a", 4), {"b", 32}}) {
    sample::write_sample(swept_model(batch), scratch / name);
    Json app = parse_json(read_file(scratch / name / "app.json"));
    app.update({{"started", batch},
                {"outputDir", name},
                {"note", std::string("2026-01-0") + (batch == 4 ? "1" : "2")}});
    write_file(scratch / name / "app.json", app.dump());
  }
  edit_profile(
      scratch / "b",
      "UPDATE compilation_parameters SET value = 'elsewhere' WHERE name = 'autoReport.directory'");
  const Json result = run_json({"diff", scratch / "a", scratch / "b"});
  CHECK(result["parameters"] == Json::array({{{"name", "micro_batch_size"}, {"a", 4}, {"b", 32}}}));
  const auto fullest = [&](const char* name) {
    return query_one(scratch / name, "SELECT max(total_including_gaps) FROM memory_by_tile");
  };
  CHECK_THAT(result["verdict"],
             Contains("micro_batch_size went from 4 to 32") && Contains("A fits, but B does not") &&
                 Contains("grew by " + format_bytes(fullest("b") - fullest("a"))) &&
                 Contains("mostly in matmul"));
  CHECK(sum_by_key(result["roles"], "bytes_delta") == fullest("b") - fullest("a"));
  CHECK(sum_by_key(result["model_layers"], "cycles_delta") == result["cycles_delta"]);
  CHECK(row_with(result["model_layers"], "layer", "encoder/layer1")["cycles_delta"] > 0);

  // A baseline says the same; one from before baselines had parameters says what it can.
  REQUIRE(run_cli({"baseline", scratch / "a", "-o", scratch / "a.json"}).status == 0);
  CHECK(run_json({"diff", scratch / "a.json", scratch / "b"})["verdict"] == result["verdict"]);
  Json old = parse_json(read_file(scratch / "a.json"));
  old.erase("parameters");
  old.erase("groups");
  write_file(scratch / "a.json", old.dump());
  const Json without = run_json({"diff", scratch / "a.json", scratch / "b"});
  CHECK(without["types"].is_null());
  CHECK_THAT(without["verdict"],
             Contains("A fits, but B does not") && !Contains("No recorded parameter differs"));
  for (const char* name : {"time_steps", "num_files", "timeout", "dropout", "lifetime"})
    CHECK_FALSE(is_incidental(name, "3"));
}

TEST_CASE("A sweep over five batch sizes, one too large and one damaged, names the winner") {
  const Scratch scratch;
  for (const int batch : {1, 2, 4, 8, 32})
    sample::write_sample(swept_model(batch), scratch / ("runs/batch" + std::to_string(batch)));
  const Path damaged = scratch / "runs/batch8/profile.pop";
  write_file(damaged, read_file(damaged).substr(0, 3000));
  const Json result =
      run_json({"sweep", scratch / "runs", scratch / "runs/batch2", scratch / "nothing",
                "--samples", "micro_batch_size*gradient_accumulation"});
  const Json& rows = result["reports"];
  REQUIRE(rows.size() == 6);
  CHECK(result["fastest"] == (scratch / "runs/batch4").string());
  CHECK_THAT(result["verdict"], Contains("batch4 (micro_batch_size 4)"));
  CHECK(rows[2]["parameters"] == Json{{"micro_batch_size", 4}});
  const double cycles =
      run_json({"trace", scratch / "runs/batch4"})["device_cycles"].get<double>() / 2;
  CHECK(rows[2]["device_cycles"].get<double>() == Approx(cycles).margin(1));
  CHECK(rows[2]["samples_per_second"].get<double>() == Approx(4 * 8 * 1'849'000'000.0 / cycles));
  CHECK(rows[2]["fullest_tile_bytes"] ==
        query_one(scratch / "runs/batch4", "SELECT max(total_including_gaps) FROM memory_by_tile"));
  CHECK_THAT(rows[3]["error"], Contains("batch8/profile.pop"));
  // It would win, if it fitted.
  CHECK(rows[4]["fits"] == false);
  CHECK(rows[4]["samples_per_second"] > rows[2]["samples_per_second"]);
  CHECK_THAT(rows[5]["error"], Contains("no such file"));

  CHECK(run_json({"sweep", scratch / "runs"})["fastest"] == (scratch / "runs/batch4").string());
  CHECK(run_json({"sweep", scratch / "runs", "--samples", "1"})["fastest"] ==
        (scratch / "runs/batch1").string());
  CHECK(run_cli({"sweep", scratch / "runs", "--samples", "nonsense"}).status == 2);
  CHECK(run_cli({"sweep", scratch / "runs/batch8"}).status == 3);
}

TEST_CASE("The real profile's tensors on the whole device equal a count by SQL") {
  const Path folder = corpus("firehose-qr");
  const Json rows = run_json({"variables", folder})["variables"];
  CHECK(sum_by_key(rows, "bytes") ==
        query_one(folder, "SELECT sum(size_bytes) FROM vars_info WHERE bitset & 1"));
  CHECK(std::ranges::is_sorted(rows, std::greater(),
                               [](const Json& row) { return row["bytes"].get<int>(); }));
  for (const std::string name : {"instrumentationStreamBuffer", "Input Tensor 0 of Set 0"}) {
    const auto expected = query(
        folder,
        "SELECT sum(bytes), count(*), max(bytes) FROM (SELECT sum(size_bytes) AS bytes FROM "
        "vars_info JOIN "
        "vars_string_table s ON s.id = name_base_id WHERE bitset & 1 AND rtrim(string, '#') = '" +
            name + "' GROUP BY tile)");
    const Json row = row_with(rows, "name", name);
    CHECK(Json{row["bytes"], row["tiles"], row["largest_tile_bytes"]} == Json(expected.front()));
  }
  CHECK(row_with(rows, "name", "Input Tensor 0 of Set 0")["shape"] == Json{3, 3});
}

TEST_CASE("A real JSON trace has operations, by name, layer and type") {
  const Path folder = corpus("poplar-json/cluster-1633");
  std::int64_t stored = 0;
  const Json file = parse_json(read_file(folder / "cluster_0.1633.execute_report.json"));
  for (const Json& step : file["simulation"]["steps"])
    stored += step["type"] == "Sync" ? 0 : step["cycles"].get<int>();
  for (const char* by : {"operation", "layer", "type"})
    CHECK(sum_by_key(run_json({"operations", folder, "--by", by})["operations"], "cycles") ==
          stored);
  const Json first = run_json({"operations", folder, "--by", "type"})["operations"][0];
  CHECK(first["type"] == "Conv2DBackpropFilter");
  CHECK(first["cycles"].get<double>() / 1'896'968 == Approx(1.0 / 3).margin(0.04));
  const Json one =
      row_with(run_json({"operations", folder})["operations"], "name", "model/conv2d_1/Conv2D");
  CHECK(one["executions"] == 1);
  CHECK(one["ipus"] == Json::array({0}));
  CHECK(one["bytes"].is_null());

  const NamedOperation gradient = operation_of_step(
      "Adam/gradients/gradients/dense/MatMul_grad/MatMul_1/dot.17/Conv_1/Transpose", "");
  CHECK(gradient.type == "MatMul");
  CHECK(gradient.layer == "dense");
  CHECK(operation_of_step("Copy_{a/B/add.1/x,c}_to_{model/d/E/fusion/y,f}/ExchangePre", "").name ==
        "model/d/E");
}

TEST_CASE("Names of hundreds of characters are short in text, and whole in JSON") {
  const Path folder = corpus("poplar-json/cluster-1633");
  std::size_t longest = 0;
  const Json ledger = run_json({"ledger", folder});
  for (const Json& entry : ledger["entries"])
    longest = std::max(longest, entry["name"].get<std::string>().size());
  CHECK(longest > 400);
  for (const char* command : {"ledger", "insights"}) {
    std::istringstream text(run_cli({command, folder}).out);
    for (std::string word; text >> word;) REQUIRE(word.size() <= 200);
  }
  const std::string sources(100, 'a');
  CHECK(with_short_names("to Copy_{" + sources + "}_to_{b/c,d,e}/OnTileCopy.") ==
        "to Copy_to_{b/c,…}/OnTileCopy.");
}

}  // namespace tilescope::test
