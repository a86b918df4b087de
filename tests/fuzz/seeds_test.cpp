// A good input or two for each fuzz target. With TILESCOPE_FUZZ_SEEDS set, they are written there.

#include <catch2/catch.hpp>
#include <random>

#include "fuzz/edited_profile.hpp"
#include "fuzz/targets.hpp"
#include "storage/ssh/sftp_packets.hpp"
#include "support/made_up_logs.hpp"

namespace tilescope::test {
namespace {

using Seeds = std::map<std::string_view, std::vector<std::string>>;

/// With no list longer than `most`.
Json shortened(Json value, std::size_t most) {
  if (value.is_array() && value.size() > most)
    value.erase(value.begin() + static_cast<std::ptrdiff_t>(most), value.end());
  if (!value.is_structured()) return value;
  for (Json& item : value) item = shortened(item, most);
  return value;
}

std::string small_trace(const std::string& path) {
  Json trace = shortened(parse_json(read_file(corpus(path))), 12);
  trace = {{"simulation", trace["simulation"]},
           {"profilerMode", trace["profilerMode"]},
           {"target", {{"numIPUs", 2}}}};
  // 32 tiles, of which the last two differ from the rest.
  for (int cycles = 0; Json & step : trace["simulation"]["steps"])
    step["tileCyclesRLE"] = {60, cycles += 70, 5, 0, 300};
  return trace.dump();
}

std::string small_baseline() {
  const Scratch scratch;
  for (const auto& [name, bytes] : fuzz::edited_sample("")) write_file(scratch / name, bytes);
  REQUIRE(run_cli({"baseline", scratch.path(), "-o", scratch / "saved"}).status == 0);
  return shortened(parse_json(read_file(scratch / "saved")), 5).dump();
}

Seeds make_seeds() {
  const auto file = [](const char* path) { return read_file(corpus(path)); };
  const auto json = [&](const char* path, std::size_t most) {
    return shortened(parse_json(file(path)), most).dump();
  };
  const std::string archive = file("tile-archive/archive.a");
  storage::sftp::Fields names;
  names.number(1)
      .text("name")
      .text("long name")
      .number(0xd)
      .number(5, 8)
      .number(0100644)
      .number(1)
      .number(2);
  return {
      {"blobs", {"\x85\x81\x02\x83\x88\x87"}},
      {"profile", {std::string(60, '\1')}},
      {"debug_info", {file("firehose-qr/debug.cbor"), file("firehose-killed/debug.cbor")}},
      {"json_trace",
       {small_trace("poplar-json/cluster-260/execution.json"),
        small_trace("poplar-json/cluster-291/cluster_1.291.execute_report.json")}},
      {"tensor_map",
       {json("poplar-json/cluster-260/tensor_map.json", 9),
        json("poplar-json/inference-914/tensor_map.json", 10)}},
      {"graph",
       {file("serialized-graph/serialized_graph.capnp"),
        parse_json(file("serialized-graph/serialized_graph.json")).dump()}},
      {"archive", {archive.substr(0, 18'500)}},
      {"baseline", {small_baseline()}},
      {"compile_log",
       {"Out of memory on tile 7: 700000 bytes used but tiles only have 638976 bytes of memory\n"
        "Out of memory, the graph profile is available here: ./training/profile.pop\n"
        "Tile 3 receives more data than it has total memory in exchange 'a/b'\n"}},
      {"core_log",
       {file("sigmastar/yolov8s-shaped/model_log_core0.bin").substr(0, 3200),
        encode_log({{19, 0}, {19, 50}})}},
      {"layer_json", {json("sigmastar/dual-core/expected.json", 12)}},
      {"model", {make_model()}},
      {"offline_model",
       {file("sigmastar-models/sypdy_sim_sgsimg.img").substr(0, 512) + make_model(),
        file("sigmastar-models/sdy48.img").substr(0, 512) + make_model()}},
      {"console",
       {"m(0):\nIPU Time: 1 ms\nInput(0):\n name: a\n shape: [1, 4]\n size: 4\n[ipu0] ctrl "
        "addr=40 total_size=32 used_size=32\nOffline Model Max Batch Numer: 4\n" +
        file("sigmastar/yolov8s-each.txt").substr(0, 60)}},
      {"remote", {names.bytes(), "ssh://me@[::1]:22/~/a%20b"}}};
}

}  // namespace

TEST_CASE("Every parser reads its seeds, and reads or refuses them cut short") {
  const Seeds seeds = make_seeds();
  const char* folder = std::getenv("TILESCOPE_FUZZ_SEEDS");
  for (const fuzz::Target& target : fuzz::targets()) {
    for (const std::string& seed : seeds.at(target.name)) {
      CAPTURE(target.name, seed.size());
      if (folder != nullptr)
        write_file(Path(folder) / target.name / ("seed" + std::to_string(seed.size())), seed);
      CHECK(target.run(seed));
      for (std::size_t size = 0; size < seed.size(); size += 1 + (seed.size() / 400))
        REQUIRE_NOTHROW(target.run(std::string_view(seed).substr(0, size)));
    }
  }
}

TEST_CASE("A profile with a few cells changed at random is read or refused") {
  const fuzz::Target& target = *std::ranges::find(fuzz::targets(), "profile", &fuzz::Target::name);
  std::mt19937 random(GENERATE(range(0U, 200U)));
  std::string edits(5 + (random() % 40), '\0');
  for (char& byte : edits) byte = static_cast<char>(random());
  REQUIRE_NOTHROW(target.run(edits));
}

}  // namespace tilescope::test
