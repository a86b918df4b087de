#include <catch2/catch.hpp>

#include "analysis/attribution/sources.hpp"
#include "support/made_up.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

std::shared_ptr<const PoplarReport> open_contexts(const Scratch& scratch, const Json& contexts,
                                                  const Json& strings = Json::array()) {
  write_contexts(scratch.path(), contexts, strings);
  return open_poplar(scratch.path());
}

}  // namespace

TEST_CASE("The index of debug.cbor agrees with another CBOR decoder") {
  const Path folder = corpus("firehose-qr");
  const Json expected = Json::from_cbor(read_file(folder / "debug.cbor"));
  const auto report = open_poplar(folder / "debug.cbor");
  const DebugContexts& contexts = *report->debug_contexts();
  REQUIRE(contexts.contexts.size() == 107);
  CHECK(warnings_of(*report).empty());
  const auto text = [&](const Json& index) {
    return expected["stringTable"][index.get<std::size_t>()].get<std::string>();
  };
  for (const Json& entry : expected["contexts"]) {
    const DebugContext* context = contexts.find({entry["id"].get<std::uint32_t>()});
    REQUIRE(context != nullptr);
    CHECK(context->parent.value == entry.value("parentId", 0U));
    CHECK(contexts.layer_name_of(*context) == entry["layer"].get<std::string>());
    CHECK(contexts.strings[context->name] == text(entry["name"]));
    CHECK(contexts.file_of(*context) == text(entry["location"]["fileName"]));
    CHECK(contexts.site_of(*context).line == entry["location"]["lineNumber"].get<std::uint32_t>());
    CHECK(report->context_details(*context)->children.size() ==
          entry.size() - (entry.contains("parentId") ? 5 : 4));
  }
  const ValueTree details = *report->context_details(*contexts.find({1}));
  const auto shape = std::ranges::find(details.children, "shape", &ValueTree::key);
  REQUIRE(shape != details.children.end());
  CHECK(shape->children.at(1).value == "3");
}

TEST_CASE("A killed process leaves whole contexts and one warning") {
  const auto report = open_poplar(corpus("firehose-killed"));
  const std::vector<std::string> on_opening = warnings_of(*report);
  CHECK_THAT(on_opening.back(), Contains("debug.cbor: is cut short"));
  const DebugContexts& contexts = *report->debug_contexts();
  CHECK(contexts.contexts.size() == 68);
  CHECK(contexts.site_of(*contexts.find({1})).line == 88);
  CHECK_FALSE(user_line(contexts, {1}));
  CHECK(warnings_of(*report) == on_opening);
}

TEST_CASE("debug.cbor cut at any point gives a prefix of its contexts or a reason") {
  const std::string whole = read_file(corpus("firehose-qr/debug.cbor"));
  const Scratch scratch;
  std::size_t most = 0;
  for (std::size_t size = 0; size < whole.size(); size += 53) {
    write_file(scratch / "debug.cbor", whole.substr(0, size));
    const auto report = open_poplar(scratch.path());
    const std::size_t count =
        report->debug_contexts() ? report->debug_contexts()->contexts.size() : 0;
    REQUIRE(count >= most);
    REQUIRE_THAT(warnings_of(*report).at(0), Contains("debug.cbor: is"));
    most = count;
  }
  CHECK(most == 107);
}

TEST_CASE("A debug.cbor from another compilation is refused") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "real");
  sample::write_sample(small_sample(), scratch / "sample");
  const bool real_profile = GENERATE(true, false);
  const Path folder = scratch / (real_profile ? "real" : "sample");
  write_file(folder / "debug.cbor",
             read_file(scratch / (real_profile ? "sample" : "real") / "debug.cbor"));
  const Json result = run_json({"variables", folder, "--tile", "0"});
  CHECK_THAT(warnings_of(result), Contains("debug.cbor: belongs to another compilation"));
  for (const Json& variable : result["variables"]) REQUIRE(variable["source"].is_null());
}

TEST_CASE("Parents that loop or dangle or nest too deeply are cut with a warning") {
  const Scratch scratch;
  Json contexts{{{"id", 1}, {"parentId", 2}},
                {{"id", 2}, {"parentId", 1}},
                {{"id", 3}, {"parentId", 3}},
                {{"id", 4}, {"parentId", 999'999}},
                {{"id", 4}}};
  for (int id = 5; id < 50'000; ++id)
    contexts.push_back({{"id", id}, {"parentId", id + 1 < 50'000 ? id + 1 : 0}});
  const auto report = open_contexts(scratch, contexts);
  const DebugContexts& read = *report->debug_contexts();
  for (const std::uint32_t id : {1U, 2U, 3U, 4U, 5U}) {
    int depth = 0;
    for (const DebugContext* at = read.find({id}); at != nullptr && depth <= 1000;
         at = read.parent_of(*at))
      ++depth;
    CHECK(depth <= 1000);
  }
  const std::string warnings = warnings_of({{"warnings", warnings_of(*report)}});
  CHECK_THAT(warnings, Contains("2 cycles") && Contains("parent of 1 context") &&
                           Contains("nested more than 1000") && Contains("one already used"));
}

TEST_CASE("A long list of contexts is read whole and in order, with or without a length") {
  // The file is read in stretches of 1 MiB, and these take several.
  constexpr std::uint32_t count = 140'000;
  const bool has_length = GENERATE(true, false);
  std::string bytes;
  const auto append = [&](const Json& value) { Json::to_cbor(value, bytes); };
  bytes += '\xa2';
  append("contexts");
  bytes += has_length ? '\x9a' : '\x9f';
  for (int shift = 24; has_length && shift >= 0; shift -= 8)
    bytes += static_cast<char>(count >> static_cast<unsigned>(shift));
  const auto append_context = [&](std::uint32_t id) {
    append({{"id", id}, {"name", id % 2}, {"shape", Json::array({id % 7})}});
  };
  // Every tenth comes late, and backwards.
  for (std::uint32_t id = 1; id <= count; ++id) {
    if (id % 10 != 0) append_context(id);
  }
  for (std::uint32_t id = count / 10 * 10; id > 0; id -= 10) append_context(id);
  if (!has_length) bytes += '\xff';
  append("stringTable");
  append(Json::array({"even", "odd"}));
  const Scratch scratch;
  write_file(scratch / "debug.cbor", bytes);

  const auto report = open_poplar(scratch.path());
  const DebugContexts& read = *report->debug_contexts();
  CHECK(read.warnings.empty());
  REQUIRE(read.contexts.size() == count);
  std::uint32_t right = 0;
  for (std::uint32_t id = 1; id <= count; ++id) {
    const DebugContext& context = read.contexts[id - 1];
    const TensorShape* shape = read.shape_of({id});
    if (context.id.value == id && read.strings[context.name] == (id % 2 == 0 ? "even" : "odd") &&
        shape != nullptr && *shape == TensorShape{id % 7})
      ++right;
  }
  CHECK(right == count);
}

TEST_CASE("Contexts that differ in one number or one letter are told apart") {
  constexpr std::array<std::uint32_t, 8> lines{0, 23, 24, 255, 256, 65'535, 65'536, 2'000'000'000};
  constexpr std::array types{"half", "hall", "float"};
  constexpr std::uint32_t count = 3000;
  const auto line_of = [&](std::uint32_t id) { return lines.at(id / 3 % lines.size()); };
  const auto type_of = [&](std::uint32_t id) { return types.at(id / 5 % types.size()); };
  Json contexts;
  for (std::uint32_t id = 1; id <= count; ++id) {
    contexts.push_back({{"id", id},
                        {"parentId", id / 2},
                        {"name", id % 30},
                        {"type", type_of(id)},
                        {"shape", {2, id / 7 % 2}},
                        {"location", {{"fileName", id % 2}, {"lineNumber", line_of(id)}}}});
  }
  Json strings;
  for (int name = 0; name < 30; ++name) strings.push_back(std::to_string(name));
  const Scratch scratch;
  const auto report = open_contexts(scratch, contexts, strings);
  const DebugContexts& read = *report->debug_contexts();
  REQUIRE(read.contexts.size() == count);
  for (std::uint32_t id = 1; id <= count; ++id) {
    const DebugContext& context = read.contexts[id - 1];
    REQUIRE(context.parent.value == id / 2);
    REQUIRE(read.site_of(context).line == line_of(id));
    REQUIRE(read.strings[context.name] == std::to_string(id % 30));
    REQUIRE(read.file_of(context) == std::to_string(id % 2));
    REQUIRE(read.operation_type_of(context) == type_of(id));
    REQUIRE(*read.shape_of({id}) == TensorShape{2, id / 7 % 2});
    REQUIRE(report->context_flow(context)->shape_and_type.ends_with(type_of(id)));
  }
}

TEST_CASE("A file that the string table lists twice is one file") {
  Json contexts;
  for (const int id : {1, 2, 3})
    contexts.push_back({{"id", id}, {"location", {{"fileName", id - 1}, {"lineNumber", 5}}}});
  const Scratch scratch;
  const auto report = open_contexts(scratch, contexts, {"model.py", "train.py", "model.py"});
  const DebugContexts& read = *report->debug_contexts();
  REQUIRE(read.contexts.size() == 3);
  CHECK(read.file_of(read.contexts[2]) == "model.py");
  CHECK(read.site_of(read.contexts[2]).file == read.site_of(read.contexts[0]).file);
  CHECK(read.site_of(read.contexts[1]).file != read.site_of(read.contexts[0]).file);
}

TEST_CASE("Hostile CBOR ends in a message") {
  const std::string start =
      "\xa2\x68"
      "contexts\x9f\xa1\x61x";
  const auto [bytes, cause] = GENERATE_COPY(table<std::string, std::string>({
      {start + std::string(100'000, '\x81'), "nested more than 200 deep"},
      {start + "\x7b\xff\xff\xff\xff\xff\xff\xff\xff"
               "abc",
       "cut short"},
      {start + "\x9b\xff\xff\xff\xff\xff\xff\xff\xff\x01", "cut short"},
      {start + "\x1c", "damaged at byte 14"},
      {"\x83\x01\x02\x03", "no list of contexts"},
  }));
  const Scratch scratch;
  write_file(scratch / "debug.cbor", bytes);
  CHECK_THAT(open_poplar(scratch.path())->debug_contexts().absence().message(),
             Contains("debug.cbor") && Contains(cause));
}

TEST_CASE("The user's line is the nearest one outside the SDK") {
  const Scratch scratch;
  const auto at = [](int id, int parent, int file, int line) {
    return Json{
        {"id", id}, {"parentId", parent}, {"location", {{"fileName", file}, {"lineNumber", line}}}};
  };
  const auto report = open_contexts(
      scratch,
      {at(1, 2, 0, 10), at(2, 3, 1, 20), at(3, 4, 2, 30), at(4, 0, 2, 40), at(5, 0, 0, 50)},
      {"/opt/jenkins/a.cpp", "/env/site-packages/torch/nn/linear.py", "train.py"});
  CHECK(user_line(*report->debug_contexts(), {1}) == SourceLocation{"train.py", 30});
  CHECK_FALSE(user_line(*report->debug_contexts(), {5}));
}

}  // namespace tilescope::test
