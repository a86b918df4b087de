#include <elf.h>
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <numeric>

#include "present/charts/mapped_variables.hpp"
#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;
using namespace std::string_literals;

template <typename T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

/// The corpus has no image with symbols, so this makes one from the system's ELF definitions.
std::string archive_with_symbols(Elf32_Half machine) {
  const std::string names = "\0.strtab\0.symtab\0small\0large\0"s + "\0\0\0"s;
  const std::array<Elf32_Sym, 3> symbols{
      {{}, {17, 0x4c010, 8, STT_FUNC, 0, SHN_ABS}, {23, 0x50000, 600, STT_OBJECT, 0, SHN_ABS}}};
  const auto names_size = static_cast<Elf32_Word>(names.size());
  const Elf32_Word symbols_at = sizeof(Elf32_Ehdr) + names_size;
  const std::array<Elf32_Shdr, 3> sections{
      {{},
       {1, SHT_STRTAB, 0, 0, sizeof(Elf32_Ehdr), names_size, 0, 0, 1, 0},
       {9, SHT_SYMTAB, 0, 0, symbols_at, sizeof(symbols), 1, 1, 4, sizeof(Elf32_Sym)}}};
  const Elf32_Ehdr header{{0x7f, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                          ET_EXEC,
                          machine,
                          EV_CURRENT,
                          0,
                          0,
                          symbols_at + Elf32_Word{sizeof(symbols)},
                          0,
                          sizeof(Elf32_Ehdr),
                          0,
                          0,
                          sizeof(Elf32_Shdr),
                          3,
                          1};
  const std::string elf = bytes_of(header) + names + bytes_of(symbols) + bytes_of(sections);
  return fmt::format("!<arch>\n{:48}{:<10}`\n{}\n{:48}{:<10}`\n{}", "odd.txt/", 3, "abc",
                     "t_0.elf/", elf.size(), elf);
}

}  // namespace

TEST_CASE("The two forms of the serialized graph decode equal") {
  const auto binary = open_poplar(corpus("serialized-graph/serialized_graph.capnp"));
  const auto json = open_poplar(corpus("serialized-graph/serialized_graph.json"));
  REQUIRE(json->files().anchor.name() == "serialized_graph.json");
  const SerializedGraph& graph = *binary->serialized_graph();
  CHECK((graph == *json->serialized_graph()));
  CHECK((graph.variables == std::vector<MappedTensor>{{"data", "float", 8, false, {{{0}, 8}}}}));
  CHECK(graph.vertex_types.size() == 69);
  CHECK(graph.bytes_per_tile == 638'976);
  const SerializedGraph::ComputeSet& set = graph.compute_sets.at(0);
  CHECK(graph.vertex_types.at(set.vertices.begin()->first.value).name == "Increment");
  CHECK(set.edges == 2);
  CHECK(set.reads.size() == 1);
  CHECK(set.writes == set.reads);
}

TEST_CASE("A serialized graph that is cut short or damaged ends in a message") {
  const std::string name = GENERATE("serialized_graph.capnp", "serialized_graph.json");
  const std::string whole = read_file(corpus("serialized-graph/" + name));
  const Scratch scratch;
  int refused = 0;
  for (std::size_t at = 8; at + 8 < whole.size(); at += 97) {
    write_file(scratch / name, whole.substr(0, at));
    REQUIRE_THAT(open_poplar(scratch.path())->serialized_graph().absence().message(),
                 Contains(name + ": is cut short"));
    write_file(scratch / name, std::string(whole).replace(at, 4, "\xfd\xff\xff\x7f"));
    refused += open_poplar(scratch.path())->serialized_graph() ? 0 : 1;
  }
  CHECK(refused > 10);
}

TEST_CASE("A serialized graph's indexes are checked") {
  Json graph = parse_json(read_file(corpus("serialized-graph/serialized_graph.json")));
  const auto [pointer, value, cause] = GENERATE(table<std::string, int, std::string>({
      {"/computeSets/0/vertices/0/vertexType", 69, "unknown type"},
      {"/computeSets/0/vertices/0/edges/0/ordinal", 2, "field that its vertex lacks"},
      {"/computeSets/0/vertices/0/edges/0/regions/0/varId", 1, "variable that does not exist"},
      {"/vars/0/tileMapping/0/region/end", 9, "outside its variable"},
      {"/vars/0/tileMapping/0/tile", -1, "whole number"},
      {"/targetInfo", 0, "is not a serialized graph"},
  }));
  graph[Json::json_pointer(pointer)] = value;
  const Scratch scratch;
  write_file(scratch / "serialized_graph.json", graph.dump());
  const CliRun run = run_cli({"summary", scratch.path()});
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains("serialized_graph.json") && Contains(cause));
}

TEST_CASE("The real archive gives each tile's sizes and sections") {
  const Path folder = corpus("tile-archive");
  const Json tiles = run_json({"archive", folder})["tiles"];
  CHECK(tiles.size() == 1472);
  CHECK(tiles[0] == Json{{"tile", 0}, {"code", 732}, {"data", 256}, {"stack", 296}});
  const Json image = run_json({"archive", folder, "--tile", "0"});
  // As readelf prints it.
  CHECK(image["sections"][4] == Json{{"name", ".text"}, {"bytes", 0x424c}, {"address", 0x4c010}});
  CHECK_THAT(warnings_of(image), Contains("debug.outputAllSymbols"));
}

TEST_CASE("An archive that is cut short gives its whole images") {
  const std::string whole = read_file(corpus("tile-archive/archive.a"));
  const Scratch scratch;
  write_file(scratch / "archive.a", whole.substr(0, GENERATE(17'650U, 17'700U)));
  const Json result = run_json({"archive", scratch.path()});
  CHECK(result["tiles"].size() == 1);
  CHECK_THAT(warnings_of(result), Contains("archive.a: is cut short"));
  CHECK(run_cli({"archive", scratch.path(), "--tile", "1"}).status == 3);
}

TEST_CASE("Symbols are listed by size and other machines' images are refused") {
  const Scratch scratch;
  write_file(scratch / "archive.a", archive_with_symbols(248));
  const Json image = run_json({"archive", scratch.path(), "--tile", "0"});
  CHECK(image["symbols"] == Json{{{"name", "large"}, {"bytes", 600}, {"address", 0x50000}},
                                 {{"name", "small"}, {"bytes", 8}, {"address", 0x4c010}}});
  CHECK(image.at("code").is_null());
  write_file(scratch / "archive.a", archive_with_symbols(EM_386));
  CHECK_THAT(run_cli({"archive", scratch.path(), "--tile", "0"}).err,
             Contains("t_0.elf is not for an IPU"));
  write_file(scratch / "archive.a", "not an archive");
  CHECK_THAT(run_cli({"summary", scratch.path()}).err, Contains("archive.a: is not an ar archive"));
}

TEST_CASE("Real tensor maps give every tensor's bytes on every tile") {
  const Path file = corpus(GENERATE("poplar-json/cluster-260/tensor_map.json",
                                    "poplar-json/cluster-291/cluster_1.291.tensor_map.json",
                                    "poplar-json/inference-914/tensor_map.json"));
  std::vector<Bytes> expected(1216);
  std::size_t tensors = 0;
  const Json stored = parse_json(read_file(file));
  for (const Json& rows : stored["mappings"]) {
    for (const Json& row : rows) {
      ++tensors;
      for (const Json& share : row[7])
        expected.at(share[0].get<std::size_t>()) +=
            share[1].get<Bytes>() * (row[3] == "bool" ? 1 : 4);
    }
  }
  const auto report = open_poplar(file.parent_path());
  const std::vector<MappedVariable> variables = mapped_variables(*report);
  CHECK(variables.size() == tensors);
  CHECK(tile_map_metrics(*report, {}).at(0).values == expected);
  const std::vector<Bytes> largest =
      variable_series(*report, {variables.front()}).series.at(0).values;
  CHECK(std::reduce(largest.begin(), largest.end()) == variables.front().size);
  CHECK(warnings_of(*report).empty());
}

TEST_CASE("A tensor of unknown type has no size and a malformed map is refused") {
  const Scratch scratch;
  write_file(scratch / "tensor_map.json",
             R"({"mappings": {"main": [["a", 0, [4], "exotic", 0, 0, 4, [[0, 3]], ""]]}})");
  const auto report = open_poplar(scratch.path());
  CHECK_FALSE(mapped_variables(*report).at(0).size);
  CHECK_THROWS_WITH(variable_series(*report, mapped_variables(*report)),
                    Contains("element type is unknown"));
  CHECK_THAT(warnings_of(*report).at(0), Contains("do not add up"));
  write_file(
      scratch / "tensor_map.json",
      GENERATE(R"({"mappings": {"main": [["a", 0]]}})",
               R"({"mappings": {"m": [["a", 0, [], "int", 0, 0, 1, [[4000000000, 1]]]]}})", "[]"));
  CHECK_THAT(run_cli({"summary", scratch.path()}).err,
             Contains("tensor_map.json: is not a tensor map"));
}

}  // namespace tilescope::test
