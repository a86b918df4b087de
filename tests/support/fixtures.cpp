#include "support/fixtures.hpp"

#include <sqlite3.h>

#include <fmt/format.h>
#include <catch2/catch.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

#include "cli/cli.hpp"
#include "core/parallel.hpp"
#include "report/open_files.hpp"

namespace tilescope::test {
namespace {

std::vector<std::vector<std::string>> run_sql(const Path& folder, const std::string& sql,
                                              int mode) {
  sqlite3* database = nullptr;
  sqlite3_open_v2((folder / "profile.pop").c_str(), &database, mode, nullptr);
  std::vector<std::vector<std::string>> rows;
  const auto collect = [](void* context, int count, char** values, char** /*names*/) {
    auto& row = static_cast<std::vector<std::vector<std::string>>*>(context)->emplace_back();
    for (const char* value : std::span(values, static_cast<std::size_t>(count)))
      row.emplace_back(value == nullptr ? "" : value);
    return 0;
  };
  const int status = sqlite3_exec(database, sql.c_str(), collect, &rows, nullptr);
  const std::string message = sqlite3_errmsg(database);
  sqlite3_close(database);
  // Not an assertion, since the fuzzer comes here outside any test.
  if (status != SQLITE_OK) throw std::runtime_error(sql + ": " + message);
  return rows;
}

}  // namespace

Path corpus(const std::string& relative) {
  const char* chosen = std::getenv("TILESCOPE_CORPUS");
  const Path root =
      chosen != nullptr ? Path(chosen) : Path(TILESCOPE_SOURCE_DIR) / "../shared/corpus";
  if (!std::filesystem::exists(root / relative)) {
    if (std::getenv("TILESCOPE_REQUIRE_CORPUS") != nullptr)
      FAIL("The corpus is required, and lacks " << root / relative);
    std::cout << "Skipped: the corpus lacks " << root / relative << '\n';
    std::exit(77);
  }
  return std::filesystem::canonical(root / relative);
}

Path shared_case(const std::string& relative) {
  return corpus("../cases/" + relative);
}

Scratch::Scratch() {
  std::string pattern = (std::filesystem::temp_directory_path() / "tilescope-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = std::filesystem::canonical(pattern);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_file(const Path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

void write_file(const Path& path, std::string_view contents) {
  std::filesystem::create_directories(path.parent_path());
  REQUIRE((std::ofstream(path, std::ios::binary) << contents).flush().good());
}

std::string tar_header(const std::string& name, std::uint64_t size_bytes) {
  std::string header(512, '\0');
  header.replace(0, name.size(), name).replace(100, 7, "0000644");
  header.replace(124, 12, fmt::format("{:012o}", size_bytes));
  header.replace(148, 9, "        0").replace(257, 5, "ustar").replace(263, 2, "00");
  unsigned sum = 0;
  for (const char byte : header) sum += static_cast<unsigned char>(byte);
  return header.replace(148, 7, fmt::format("{:06o}", sum) + '\0');
}

void backdate(const Path& path) {
  std::filesystem::last_write_time(
      path, std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
}

void copy_corpus(const std::string& relative, const Path& to) {
  for (const auto& entry : std::filesystem::directory_iterator(corpus(relative)))
    write_file(to / entry.path().filename(), read_file(entry.path()));
}

void edit_profile(const Path& folder, const std::string& sql) {
  run_sql(folder, "PRAGMA synchronous = OFF; " + sql, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
}

std::vector<std::vector<std::string>> query_text(const Path& folder, const std::string& sql) {
  return run_sql(folder, sql, SQLITE_OPEN_READONLY);
}

std::vector<std::vector<std::int64_t>> query(const Path& folder, const std::string& sql) {
  std::vector<std::vector<std::int64_t>> rows;
  for (const auto& text : query_text(folder, sql)) {
    auto& row = rows.emplace_back();
    for (const std::string& value : text) row.push_back(std::stoll(value));
  }
  return rows;
}

std::int64_t query_one(const Path& folder, const std::string& sql) {
  return query(folder, sql).at(0).at(0);
}

sample::SampleOptions small_sample() {
  return {.ipus = 2,
          .tiles_per_ipu = 16,
          .layers = 2,
          .hidden_size = 64,
          .sequence_length = 32,
          .batch_size = 2};
}

OpenOptions& open_options() {
  static OpenOptions options;
  return options;
}

Report open_report(const Path& path) {
  const std::vector<ReportFiles> reports = find_reports(locate_in_test(path));
  REQUIRE(reports.size() == 1);
  return Report(reports.front(), {}, open_options().store);
}

std::shared_ptr<const PoplarReport> open_poplar(const Path& path) {
  return std::make_shared<const PoplarReport>(open_report(path).poplar());
}

std::vector<std::string> warnings_of(const PoplarReport& report) {
  return report.client().files().warnings();
}

CliRun run_cli(const std::vector<std::string>& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(arguments, out, err, open_options());
  // --threads holds for the whole process.
  limit_threads(0);
  return {status, out.str(), err.str()};
}

Json run_json(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const CliRun run = run_cli(arguments);
  INFO(run.err);
  REQUIRE(run.status == 0);
  return parse_json(run.out);
}

std::string warnings_of(const Json& result) {
  std::string joined;
  for (const Json& warning : result.at("warnings")) joined += warning.get<std::string>() + "\n";
  return joined;
}

}  // namespace tilescope::test
