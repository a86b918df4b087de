#include "report/store/store.hpp"

#include <catch2/catch.hpp>

#include "report/poplar/derived.hpp"
#include "support/indexing.hpp"

namespace tilescope::test {
namespace {

/// The real profile, with a budget of about 10,000 bytes.
Report open_with_small_budget() {
  const Path folder = corpus("firehose-qr");
  std::uintmax_t report_bytes = 0;
  for (const ReportFile& file : open_report(folder).files().files)
    report_bytes += file.info.size_bytes;
  open_options().store.keep_all_up_to_bytes = 0;
  open_options().store.memory_share = 10'000.0 / static_cast<double>(report_bytes);
  return open_report(folder);
}

/// Asks for a result of 4,000 bytes, and returns whether it had to be made.
bool is_made(const PoplarReport& report, const std::string& name) {
  bool made = false;
  derived(report, name, {}, [&made](const PoplarReport& /*own*/, const Progress& /*progress*/) {
    made = true;
    return std::vector<std::int64_t>(500);
  });
  return made;
}

/// A store has a budget only once it knows that it has an index.
void start_index(const Report& report) {
  report.store().index().get("number", {}, [] { return 1; });
}

}  // namespace

TEST_CASE("Over its budget a store evicts what has been unused longest") {
  const Indexing indexing;
  const Report report = open_with_small_budget();
  start_index(report);
  CHECK(is_made(report.poplar(), "a"));
  CHECK(is_made(report.poplar(), "b"));
  CHECK_FALSE(is_made(report.poplar(), "a"));
  CHECK(is_made(report.poplar(), "c"));
  CHECK_FALSE(is_made(report.poplar(), "a"));
  CHECK_FALSE(is_made(report.poplar(), "c"));
  CHECK(is_made(report.poplar(), "b"));
}

TEST_CASE("A store evicts nothing that a piece of work has used, until that ends") {
  const Indexing indexing;
  const Report report = open_with_small_budget();
  start_index(report);
  {
    const PoplarReport work = report.poplar();
    for (const char* name : {"a", "b", "c", "d"}) CHECK(is_made(work, name));
    for (const char* name : {"a", "b", "c", "d"}) CHECK_FALSE(is_made(report.poplar(), name));
  }
  report.store().keep_within_budget();
  CHECK_FALSE(is_made(report.poplar(), "d"));
  CHECK(is_made(report.poplar(), "a"));
}

TEST_CASE("Parts that are loaded ahead are not held until they are asked for") {
  const Indexing indexing;
  const Report report = open_with_small_budget();
  start_index(report);
  const PoplarReport work = report.poplar();
  work.load_together({[](const PoplarReport& own, const Progress&) { is_made(own, "a"); }}, {});
  for (const char* name : {"b", "c"}) CHECK(is_made(work, name));
  CHECK(is_made(work, "a"));
}

TEST_CASE("A store makes room for a large part before it is loaded") {
  const Indexing indexing;
  const Report report = open_with_small_budget();
  start_index(report);
  for (const char* name : {"a", "b"}) CHECK(is_made(report.poplar(), name));
  const auto is_held = [&](const char* name) {
    return report.store().entry(name, nullptr) != nullptr;
  };
  // Their 8,000 bytes and a third of the budget are more than the budget.
  const auto look_and_fail = [&](const PoplarReport&, const Progress&) -> int {
    CHECK_FALSE(is_held("a"));
    CHECK(is_held("b"));
    throw_not_captured({}, "is not there");
  };
  const PoplarReport work = report.poplar();
  CHECK_FALSE(derived_part<StoreEntry::Lifetime::Large>(work, "large", {}, look_and_fail));
  // The room is free again, though the absent part is still in use.
  CHECK(is_made(report.poplar(), "c"));
  CHECK(is_held("b"));
}

TEST_CASE("A store keeps a small result when evicting it would free little") {
  const Indexing indexing;
  const Report report = open_with_small_budget();
  start_index(report);
  int times_made = 0;
  const auto ask_for_small = [&] {
    derived(report.poplar(), "small", {},
            [&](const PoplarReport&, const Progress&) { return ++times_made; });
  };
  ask_for_small();
  for (const char* name : {"a", "b", "c"}) CHECK(is_made(report.poplar(), name));
  ask_for_small();
  CHECK(times_made == 1);
  CHECK(is_made(report.poplar(), "a"));
}

TEST_CASE("Options belong to one report, and a store without an index keeps everything") {
  const Indexing indexing;
  const Report indexed_report = open_with_small_budget();
  open_options().store.use_index = false;
  const Report plain_report = open_with_small_budget();
  for (const Report& report : {indexed_report, plain_report}) {
    start_index(report);
    for (const char* name : {"a", "b", "c"}) CHECK(is_made(report.poplar(), name));
  }
  CHECK(is_made(indexed_report.poplar(), "a"));
  CHECK_FALSE(is_made(plain_report.poplar(), "a"));
}

}  // namespace tilescope::test
