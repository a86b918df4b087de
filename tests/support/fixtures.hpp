#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "report/poplar/poplar_report.hpp"
#include "report/report_request.hpp"
#include "report/sigmastar/sigmastar_report.hpp"
#include "sample/sample.hpp"
#include "tilescope/report/report.hpp"

namespace tilescope::test {

using Path = std::filesystem::path;
using Json = nlohmann::json;

/// Json::parse, compiled once and optimised.
Json parse_json(std::string_view text);

/// A path in the corpus of real files. Without a corpus the test is skipped, or with
/// TILESCOPE_REQUIRE_CORPUS set, fails. Call it first in a test.
Path corpus(const std::string& relative);

/// The same for the small constructed inputs that lie beside the corpus.
Path shared_case(const std::string& relative);

/// A new folder that goes away with the object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path operator/(const std::string& name) const { return path_ / name; }

 private:
  Path path_;
};

std::string read_file(const Path& path);
/// Makes the folders above it too.
void write_file(const Path& path, std::string_view contents);
/// Makes it an hour old. Nothing is kept of a remote file that has only just been written.
void backdate(const Path& path);
/// A tar header, for entries that no honest tool would write.
std::string tar_header(const std::string& name, std::uint64_t size_bytes);
/// A writable copy of a corpus folder.
void copy_corpus(const std::string& relative, const Path& to);

/// These use SQLite directly, apart from the code under test. The folder's profile.pop is meant.
void edit_profile(const Path& folder, const std::string& sql);
std::vector<std::vector<std::string>> query_text(const Path& folder, const std::string& sql);
std::vector<std::vector<std::int64_t>> query(const Path& folder, const std::string& sql);
std::int64_t query_one(const Path& folder, const std::string& sql);

/// A sample that takes milliseconds to make: two IPUs of 16 tiles.
sample::SampleOptions small_sample();
/// What the functions below open reports with. Indexing and SshClient change it.
OpenOptions& open_options();
inline Location locate_in_test(const std::string& text) {
  return locate(text, open_options().ssh);
}
Report open_report(const Path& path);
std::shared_ptr<const PoplarReport> open_poplar(const Path& path);

std::vector<std::string> warnings_of(const PoplarReport& report);

struct CliRun {
  int status = 0;
  std::string out;
  std::string err;
};
CliRun run_cli(const std::vector<std::string>& arguments);
/// Adds --json, and fails the test unless the command succeeds.
Json run_json(std::vector<std::string> arguments);
/// The warnings of a JSON result, joined.
std::string warnings_of(const Json& result);

}  // namespace tilescope::test
