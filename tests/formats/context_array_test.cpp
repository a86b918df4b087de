// A debug.cbor of many stretches, which are read ahead from a guess at their first context.

#include <catch2/catch.hpp>

#include "formats/debug_info/debug_info.hpp"
#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

/// With records of about 500 bytes, enough for more than one round of stretches on two cores.
constexpr std::uint32_t long_array_count = 40'000;

/// What can be taken for the start of a context, in the middle of one.
enum class Decoy : std::uint8_t { None, InnerMap, BytesOfText };

std::string padding_text(Decoy decoy) {
  std::string text(350, 'x');
  if (decoy == Decoy::BytesOfText) {
    for (int copy = 0; copy < 3; ++copy) Json::to_cbor({{"id", 7}, {"layer", "decoy"}}, text);
  }
  return text;
}

struct LongArray {
  std::string bytes;
  /// Of each context.
  std::vector<std::size_t> offsets;
};

LongArray long_array(Decoy decoy) {
  LongArray file{"\xa2"};
  Json::to_cbor("contexts", file.bytes);
  file.bytes += '\x9f';
  Json last = padding_text(decoy);
  if (decoy == Decoy::InnerMap) last = {{"a", last}, {"z", {{"id", 7}, {"layer", "decoy"}}}};
  for (std::uint32_t id = 1; id <= long_array_count; ++id) {
    file.offsets.push_back(file.bytes.size());
    Json::to_cbor({{"id", id},
                   {"parentId", id / 2},
                   {"layer", "popart"},
                   {"tensorId", "tensor" + std::to_string(id % 3000)},
                   {"type", "type" + std::to_string(id / 900)},
                   {"shape", {2, id / 700}},
                   {"attributes", {{"__ipu_number", std::to_string(id % 4)}}},
                   {"location", {{"fileName", id % 2}, {"lineNumber", id}}},
                   {"zz", last}},
                  file.bytes);
  }
  file.bytes += '\xff';
  Json::to_cbor("stringTable", file.bytes);
  Json::to_cbor(Json::array({"even.py", "odd.py"}), file.bytes);
  return file;
}

DebugContexts read_long_array(const std::string& bytes) {
  const Scratch scratch;
  write_file(scratch / "debug.cbor", bytes);
  return formats::debug_info::read_contexts(*locate(scratch / "debug.cbor").open(), {},
                                            [](const DebugContexts&) {});
}

std::uint32_t count_as_written(const DebugContexts& read, const LongArray& file) {
  std::uint32_t right = 0;
  for (std::uint32_t id = 1; id <= read.contexts.size(); ++id) {
    const DebugContext& context = read.contexts[id - 1];
    const TensorShape* shape = read.shape_of({id});
    if (context.id.value == id && context.parent.value == id / 2 &&
        read.site_of(context).line == id && context.record == file.offsets[id - 1] &&
        read.layer_name_of(context) == "popart" &&
        read.strings[context.name] == "tensor" + std::to_string(id % 3000) &&
        read.operation_type_of(context) == "type" + std::to_string(id / 900) && shape != nullptr &&
        *shape == TensorShape{2, id / 700} && read.placements.at({id}).ipu == id % 4)
      ++right;
  }
  return right;
}

}  // namespace

TEST_CASE("Contexts are read as written, whatever inside them looks like another") {
  const LongArray file = long_array(GENERATE(Decoy::None, Decoy::InnerMap, Decoy::BytesOfText));
  const DebugContexts read = read_long_array(file.bytes);
  CHECK(read.warnings.empty());
  CHECK(read.contexts.size() == long_array_count);
  CHECK(count_as_written(read, file) == long_array_count);
  CHECK(read.layers.size() == 1);
  CHECK(read.file_of(read.contexts.back()) == "even.py");
}

TEST_CASE("Damage far into debug.cbor leaves the contexts before it, and none after") {
  constexpr std::uint32_t whole = 23'456;
  LongArray file = long_array(Decoy::None);
  const bool is_cut = GENERATE(false, true);
  if (is_cut) {
    file.bytes.resize(file.offsets[whole] + 40);
  } else {
    // No CBOR value starts with this byte.
    file.bytes[file.offsets[whole]] = '\x1c';
  }
  const DebugContexts read = read_long_array(file.bytes);
  CHECK(read.contexts.size() == whole);
  CHECK(count_as_written(read, file) == whole);
  REQUIRE(read.warnings.size() == 1);
  CHECK_THAT(read.warnings.front(),
             Catch::Contains(is_cut ? "is cut short"
                                    : "is damaged at byte " + std::to_string(file.offsets[whole])));
}

}  // namespace tilescope::test
