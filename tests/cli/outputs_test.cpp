#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "support/ssh_server.hpp"

namespace tilescope::test {
namespace {

/// Runs shell commands in a folder, in which `cli` is the real program.
int status_in(const Scratch& folder, const std::string& commands) {
  return status_of(fmt::format("cd {}; cli() {{ {}/tilescope-cli \"$@\"; }}; ({}) 2>said",
                               quoted(folder.path()), TILESCOPE_BINARY_DIR, commands));
}

}  // namespace

TEST_CASE("No output replaces an input, by any path") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "r");
  REQUIRE(
      status_in(scratch,
                "ln -s r/debug.cbor soft; ln r/profile.pop hard; ln -s r folder; tar czf r.tgz r; "
                "cli baseline r -o b.json >out; sha256sum r/* r.tgz b.json >sums") == 0);
  for (const char* command :
       {"baseline r -o r/profile.pop", "html r -o soft", "trace r --chrome hard",
        "html r -o folder/../r/debug.cbor", "html r.tgz -o r.tgz", "diff b.json r --html b.json",
        "diff r.tgz r --html hard"}) {
    CAPTURE(command);
    CHECK(status_in(scratch, std::string("cli ") + command) == 2);
    CHECK_THAT(read_file(scratch / "said"), Catch::Contains("is one of the inputs"));
  }
  CHECK(status_in(scratch, "sha256sum --quiet -c sums") == 0);
}

TEST_CASE("Standard output and a pipe get the file and nothing else") {
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  options.runs = 1;
  sample::write_sample(options, scratch / "r");
  const std::string command =
      GENERATE("baseline r -o", "html r -o", "trace r --chrome", "diff r r --html");
  CAPTURE(command);
  REQUIRE(
      status_in(scratch,
                fmt::format("cli {0} file >out; cli {0} - >dash; cli {0} /dev/stdout | cat >piped; "
                            "cli {0} /dev/stdout --json >redirected; "
                            "mkfifo fifo; timeout 60 cat fifo >named & cli {0} fifo >out; wait",
                            command)) == 0);
  const std::string expected = read_file(scratch / "file");
  REQUIRE(expected.size() > 100);
  for (const char* name : {"dash", "piped", "redirected", "named"})
    CHECK((read_file(scratch / name) == expected));
  CHECK_FALSE(exists(scratch / "-"));
}

TEST_CASE("A full disk or a limit on file size gives a message, and leaves the old file") {
  const Scratch scratch;
  sample::write_sample(small_sample(), scratch / "r");
  write_file(scratch / "out/page.html", "old");
  CHECK(status_in(scratch, "ulimit -f 2; cli html r -o out/page.html") == 3);
  CHECK_THAT(read_file(scratch / "said"),
             Catch::Contains("page.html: cannot be written: File too large"));
  CHECK(read_file(scratch / "out/page.html") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch / "out"), {}) == 1);
  CHECK(status_in(scratch, "cli html r -o /dev/full") == 3);
  CHECK_THAT(read_file(scratch / "said"), Catch::Contains("No space left"));
  CHECK(status_in(scratch, "cli html r -o - >/dev/full") == 3);
}

}  // namespace tilescope::test
