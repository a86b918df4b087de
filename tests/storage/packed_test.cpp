#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "support/ssh_server.hpp"

namespace tilescope::test {
namespace {

/// Without what names the files.
Json answer_alone(const std::string& command, const Path& path) {
  Json answer = run_json({command, path});
  answer.erase("files_read");
  answer.erase("warnings");
  return answer;
}

std::string refusal_of_packed(const Path& path) {
  const CliRun run = run_cli({"memory", path});
  CHECK(run.status == 3);
  return run.err;
}

}  // namespace

TEST_CASE("A packed report gives what its folder gives") {
  const Json expected = answer_alone("source", corpus("firehose-qr"));
  const auto [pack, name] = GENERATE(table<const char*, const char*>(
      {{"tar czf r.tar.gz données", "r.tar.gz"},
       {"tar cf R.TAR -C données .", "R.TAR"},
       {"tar --zstd -cf r.tar.zst données", "r.tar.zst/données/profile.pop"},
       {"zip -qr r.zip données", "r.zip"},
       {"zip -qr - données | cat >r.zip", "r.zip/données"},
       {"mkdir mail; tar czf mail/r.tgz données", "mail"},
       {"gzip données/*", "données"},
       {"tar cjf r.tar.bz2 données", "r.tar.bz2"},
       {"(tar czf - données; head -c 9000 /dev/zero) >padded.tgz", "padded.tgz"},
       {"tar cf - données | split -b 1M --filter gzip >members.tgz", "members.tgz"},
       {"tar cJf download données", "download/données"},
       {"gzip -c données/profile.pop >données/copy", "données/copy"},
       {"zstd -q données/profile.pop; : >données/profile.pop", "données/profile.pop.zst"},
       {"mkdir -p top/a; cp données/profile.pop top/a; cp données/debug.cbor top/d; ln -s ../d "
        "top/a/debug.cbor; tar czf r.tgz top",
        "r.tgz"}}));
  CAPTURE(pack);
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "données");
  run_in(scratch, pack);
  CHECK(answer_alone("source", scratch / name) == expected);
  // From the cache.
  CHECK(answer_alone("source", scratch / name) == expected);
}

TEST_CASE("An archive of any name is opened, and not the report beside it") {
  const auto [pack, name] = GENERATE(
      table<std::string, std::string>({{"tar czf ../download new", "download"},
                                       {"tar czf '../new.tar (1).gz' new", "new.tar (1).gz"},
                                       {"tar cf ../backup.bin new", "backup.bin"},
                                       {"zip -qr - new >../notes.txt", "notes.txt"}}));
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  copy_corpus("firehose-qr", scratch / "work/new");
  edit_profile(scratch / "work/new", "UPDATE graph_info SET num_compute_sets = 99");
  run_in(scratch, "cd work; " + pack + "; rm -r new");
  CHECK(run_json({"summary", scratch / name})["graph"]["compute_sets"] == 99);
  CHECK(run_json({"summary", scratch.path()})["graph"]["compute_sets"] == 27);
}

TEST_CASE("An archive within an archive is refused, and not taken for the report beside it") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "r");
  run_in(scratch, "tar cf inner r; mv inner r; zip -qr r.zip r");
  CHECK_THAT(refusal_of_packed(scratch / "r.zip/r/inner"), Catch::Contains("within an archive"));
}

TEST_CASE("A packed report with one bit flipped gives its own figures, or none") {
  const auto [pack, name] = GENERATE(table<std::string, std::string>(
      {{"gzip -c r/profile.pop >p.pop.gz", "p.pop.gz"},
       {"tar czf r.tgz r/debug.cbor r/profile.pop", "r.tgz"},
       {"tar --zstd -cf r.tar.zst r/profile.pop r/debug.cbor", "r.tar.zst"},
       {"tar cf - r/profile.pop r/debug.cbor | xz -1 >r.txz", "r.txz"},
       {"tar cjf r.tbz2 r/profile.pop r/debug.cbor", "r.tbz2"},
       {"zip -q r.zip r/profile.pop", "r.zip"}}));
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "r");
  run_in(scratch, pack + "; rm -r r");
  const std::string whole = read_file(scratch / name);
  const Json expected = answer_alone("memory", corpus("firehose-qr"));
  constexpr std::size_t flips = 20;
  std::size_t refused = 0;
  for (std::size_t flip = 1; flip <= flips; ++flip) {
    // The last is in the checksum itself, for gzip.
    const std::size_t at = (whole.size() - 6) * flip / flips;
    std::string bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << (flip % 8)));
    write_file(scratch / name, bytes);
    CAPTURE(name, at);
    const CliRun run = run_cli({"memory", scratch / name, "--json"});
    if (run.status == 0) {
      CHECK(parse_json(run.out)["tiles"] == expected["tiles"]);
      continue;
    }
    CHECK(run.status == 3);
    CHECK_THAT(run.err, Catch::Contains(name));
    // What was unpacked before the damage showed must not be trusted next time.
    if (refused++ == 0) CHECK(run_cli({"memory", scratch / name}).status == 3);
  }
  CHECK(refused >= flips - 2);
}

TEST_CASE("A local path with a colon is local, also within an archive or where it is misspelt") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "a");
  run_in(scratch, "tar czf r.tgz a; mv r.tgz runs-12:26.tgz");
  // Were it taken for an address, it would get no further than this.
  const SshClient client("Host *\n  ProxyCommand false\n");
  const Path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch.path());
  const CliRun within = run_cli(client.with({"memory", "runs-12:26.tgz/a"}));
  const CliRun misspelt = run_cli(client.with({"memory", "runs-12:26.tgz/b"}));
  std::filesystem::current_path(before);
  CHECK(within.status == 0);
  CHECK_THAT(misspelt.err, Catch::Contains("26.tgz/b: there is no such file"));
}

TEST_CASE("A compressed trace and a compressed baseline open, and are named as they are") {
  const Path trace = corpus("poplar-json/cluster-260/execution.json");
  const Scratch scratch;
  run_in(scratch, "gzip <" + quoted(trace) + " >execution.json.gz");
  const Json answer = run_json({"trace", scratch / "execution.json.gz"});
  CHECK(answer["cycles"] == parse_json(read_file(trace))["simulation"]["cycles"]);
  CHECK(answer["files_read"][0] == (scratch / "execution.json.gz").string());
  REQUIRE(run_cli({"baseline", trace, "-o", scratch / "before"}).status == 0);
  run_in(scratch, "gzip before");
  CHECK(run_cli({"check", trace, "--against", scratch / "before.gz"}).status == 0);
}

TEST_CASE("Only what is read is unpacked, and only into the cache") {
  const std::string profile = read_file(corpus("firehose-qr/profile.pop"));
  const Scratch scratch;
  ::setenv("XDG_CACHE_HOME", (scratch / "a/b/cache").c_str(), 1);
  const std::string filler(1U << 20U, 'x');
  write_file(scratch / "a/b/r.tar", tar_header((scratch / "absolute.pop.txt").string(), 0) +
                                        tar_header("weights.bin", filler.size()) + filler +
                                        tar_header("../../../../run/profile.pop", profile.size()) +
                                        profile + std::string(2048, '\0'));
  CHECK(run_json({"memory", scratch / "a/b/r.tar"})["tiles"][0]["total"] == 8281);
  for (const auto& file : std::filesystem::recursive_directory_iterator(scratch.path())) {
    if (file.is_directory() || file.path().filename() == "r.tar") continue;
    CHECK(file.path().parent_path() == scratch / "a/b/cache/tilescope/unpacked-1");
    CHECK(file.file_size() != filler.size());
  }
}

TEST_CASE("An archive that is replaced is unpacked again") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "r");
  run_in(scratch, "tar cf r.tar r; touch -d 2020-01-01 r.tar");
  const Json before = run_json({"summary", scratch / "r.tar"});
  edit_profile(scratch / "r", "UPDATE graph_info SET num_compute_sets = num_compute_sets + 1");
  run_in(scratch, "tar cf r.tar r; touch -d 2020-01-01 r.tar");
  CHECK(run_json({"summary", scratch / "r.tar"})["graph"]["compute_sets"] ==
        before["graph"]["compute_sets"].get<int>() + 1);
}

TEST_CASE("An archive past a limit, or broken, says so, and its whole files still open") {
  using Catch::Contains;
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "r");
  write_file(scratch / "huge.tar", tar_header("a", 512) + std::string(512, 'a') +
                                       tar_header("profile.pop", (std::uint64_t{64} << 30U) - 1));
  CHECK_THAT(refusal_of_packed(scratch / "huge.tar"), Contains("huge.tar") && Contains("64 GiB"));
  std::string many;
  for (int entry = 0; entry <= 100'000; ++entry) many += tar_header(std::to_string(entry), 0);
  write_file(scratch / "many.tar", many);
  CHECK_THAT(refusal_of_packed(scratch / "many.tar"), Contains("100,000 entries"));
  run_in(scratch, "head -c 2G /dev/zero | zstd -q >profile.pop.zst");
  CHECK_THAT(refusal_of_packed(scratch / "profile.pop.zst"), Contains("500 times"));
  run_in(scratch, "zip -qr -P secret locked.zip r; echo Not found >page.tar.gz");
  CHECK_THAT(refusal_of_packed(scratch / "locked.zip"), Contains("is encrypted"));
  CHECK_THAT(refusal_of_packed(scratch / "page.tar.gz"),
             Contains("page.tar.gz: cannot be unpacked"));

  run_in(scratch,
         "head -c 1M /dev/urandom >r/z; tar czf - r/profile.pop r/z | head -c -5000 >cut.tgz; head "
         "-c 20000 cut.tgz >short.tgz");
  CHECK_THAT(warnings_of(run_json({"memory", scratch / "cut.tgz"})), Contains("cut short"));
  CHECK_THAT(refusal_of_packed(scratch / "short.tgz"), Contains("short.tgz: cannot be unpacked"));
}

TEST_CASE("A sweep over archives has a row for each, also for a broken one") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "r");
  run_in(scratch, "mkdir all; tar czf all/a.tgz r; zip -qr all/b.zip r; echo no >all/c.zip");
  const Json rows = run_json({"sweep", scratch / "all"})["reports"];
  REQUIRE(rows.size() == 3);
  CHECK(std::ranges::count_if(rows, [](const Json& row) { return row["fits"] == true; }) == 2);
}

TEST_CASE("A remote archive opens, and is copied as it is") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "r");
  run_in(scratch, "zip -qr r.zip r");
  const SshServer server;
  const SshClient client(server.host_entry("box"));
  const std::string address = "box:" + (scratch / "r.zip").string();
  CHECK(run_json(client.with({"memory", address}))["tiles"][0]["total"] == 8281);
  REQUIRE(run_cli(client.with({"copy", address, "-o", scratch / "copy"})).status == 0);
  CHECK(read_file(scratch / "copy/r.zip") == read_file(scratch / "r.zip"));
}

}  // namespace tilescope::test
