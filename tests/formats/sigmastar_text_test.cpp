
#include <catch2/catch.hpp>
#include <sstream>

#include "support/made_up_logs.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

/// As a serial console on Windows saves it: timestamps, colours, CRLF and UTF-16.
std::string as_console(const std::string& text, const std::string& stamp) {
  std::string narrow;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);)
    narrow.append(stamp).append("\x1b[1;32m").append(line).append("\x1b[0m\r\r\n");
  std::string wide = "\xff\xfe";
  for (const char c : narrow) wide.append({c, '\0'});
  return wide;
}

}  // namespace

TEST_CASE("The YOLOv8s log and its operators give the vendor's two tables") {
  const Path folder = corpus("sigmastar");
  const std::string each = read_file(folder / "yolov8s-each.txt");
  const Scratch scratch;
  const std::string stamp = GENERATE("", "[  12.345678] ", "2024-05-01 10:00:00.123 -> ",
                                     "May  1 10:11:12 ", "(10:11:12)", "[10:11:12.123]RX:");
  write_file(scratch / "each.txt", stamp.empty()
                                       ? each
                                       : as_console("$ python3 get_op_time_cost.py\n" + each +
                                                        read_file(folder / "yolov8s-total.txt"),
                                                    stamp));
  const auto table = [&](const char* mode) {
    return run_cli({"layers", folder / "yolov8s-shaped", "-v", "37X", "-m", scratch / "each.txt",
                    "--mode", mode})
        .out;
  };
  for (const auto& [ours, theirs] :
       {std::pair(table("total"), read_file(folder / "yolov8s-total.txt")),
        {table("each"), each}}) {
    std::istringstream actual(ours);
    std::istringstream expected(theirs);
    std::string word;
    for (std::string wanted; expected >> wanted;) {
      REQUIRE(actual >> word);
      if (wanted.ends_with('%')) {
        CHECK(std::stod(word) == Approx(std::stod(wanted)).margin(0.005));
      } else {
        CHECK(word == wanted);
      }
    }
    CHECK_FALSE(actual >> word);
  }
}

TEST_CASE("Operator types are not guessed when the counts differ") {
  const Path folder = corpus("sigmastar");
  const std::vector<std::string> arguments{"layers",  folder / "timer-wrap",      "-v", "93X",
                                           "--model", folder / "yolov8s-each.txt"};
  const Json result = run_json(arguments);
  CHECK(result["layers"].at(0)["type"].is_null());
  CHECK_THAT(warnings_of(result), Contains("has 96 operators, but core 0 ran 20 layers"));
  std::vector<std::string> total = arguments;
  total.insert(total.end(), {"--mode", "total"});
  CHECK(run_cli(total).status == 3);
}

TEST_CASE("A fixed.sim in the folder names the operators, and no damage to it crashes") {
  const Scratch scratch;
  write_file(scratch / "m_log_core0.bin", encode_log({{19, 0}, {19, 50}, {19, 80}, {19, 100}}));
  const std::string model = make_model();
  write_file(scratch / "fixed.sim", model);
  CHECK(run_cli({"layers", scratch.path(), "-v", "37X", "--mode", "each"}).out ==
        "0 CONV_2D 50.000%\n1 Fix2Float 30.000%\n2 GELU 20.000%\n");
  for (std::size_t at = 0; at < model.size(); ++at) {
    write_file(scratch / "fixed.sim", model.substr(0, at) + '\xf1' + model.substr(at + 1));
    REQUIRE(run_json({"layers", scratch.path(), "-v", "37X"})["cycles"] == 100);
  }
  write_file(scratch / "fixed.sim", model.substr(0, 40));
  CHECK_THAT(warnings_of(run_json({"layers", scratch.path(), "-v", "37X"})),
             Contains("fixed.sim: is damaged"));
}

TEST_CASE("Printouts give times, buffers and tensors, and times while logging are flagged") {
  const std::string board =
      "other.img(0):\nVariable size: 4096\nm.img(1):\nInvoke Time: 2.5 ms\nVariable size: "
      "1024\nwork_mode: single\nInput(0):\n    name:  in:0\n    dtype:  U8\n    shape:  [1, 4]\n   "
      " size:  4\nOutput(0):\n    name:  out\n";
  const bool logging = GENERATE(false, true);
  const std::string text =
      board + (logging ? "[ipu0] ctrl addr=40 total_size=32 used_size=32\n" : "");
  const Scratch scratch;
  write_file(scratch / "m.img_log_core0.bin", encode_log({{19, 0}, {19, 50}}));
  write_file(scratch / "console.log",
             GENERATE(false, true) ? as_console(text, "[Mon Jan 01 10:00:00.123 2024] ") : text);
  write_file(scratch / "elsewhere/info",
             "Offline IMG Version: S1.0.9\nOffline Model Max Batch Numer: 4\nOffline Model "
             "Variable Buffer Size: 777\n");
  std::vector<std::string> arguments{"summary", scratch.path(), "-v",
                                     "37X",     "--printout",   scratch / "elsewhere/info"};
  const Json result = run_json(arguments);
  REQUIRE(result["printouts"].size() == 3);
  const Json& own = result["printouts"][0];
  CHECK(own["model"] == "m.img");
  CHECK(own["fields"][0] ==
        Json{{"name", "Invoke Time"}, {"value", "2.5 ms"}, {"unreliable", logging}});
  CHECK(own["fields"][1]["unreliable"] == false);
  CHECK(own["tensors"][0] == Json{{"role", "Input(0)"},
                                  {"name", "in:0"},
                                  {"dtype", "U8"},
                                  {"shape", "[1, 4]"},
                                  {"size", "4"}});
  CHECK(result["printouts"][1]["variable_buffer_bytes"] == 777);
  CHECK((warnings_of(result).find("as large as the board's buffer") != std::string::npos) ==
        logging);
  CHECK_THAT(run_cli(arguments).out, Contains("4,096 bytes") && !Contains("5,120"));
}

TEST_CASE("A board's printout opens by itself, whatever a terminal put before its lines") {
  const std::string board = read_file(corpus("sigmastar-models/sypfa5.480302-board.txt"));
  const std::string stamp =
      GENERATE("", "May  1 10:11:12 ", "(10:11:12)", "(10:11:12) ",
               "[10:11:12.123]RX:", "May  1 10:11:12 hostname app[12]: ", "0042| ");
  const Scratch scratch;
  const Path file = scratch / GENERATE("board.txt", "pasted.capture");
  write_file(file, as_console(board, stamp));
  const Json printouts = run_json({"summary", file})["printouts"];
  REQUIRE(printouts.size() == 1);
  CHECK(printouts[0]["model"] == "sypfa5.480302_fixed.sim_sgsimg.img");
  CHECK(printouts[0]["fields"] ==
        Json::array({{{"name", "Invoke Time"}, {"value", "8.72117 ms"}, {"unreliable", true}}}));
  REQUIRE(printouts[0]["tensors"].size() == 4);
  CHECK(printouts[0]["tensors"][3] == Json{{"role", "Output(2)"},
                                           {"name", "455"},
                                           {"dtype", "FLOAT32"},
                                           {"shape", "[1, 3, 15, 25, 7]"},
                                           {"size", "31552"}});
}

}  // namespace tilescope::test
