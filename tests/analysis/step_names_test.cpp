#include "analysis/attribution/step_names.hpp"

#include <catch2/catch.hpp>
#include <regex>
#include <set>

#include "analysis/trace/step_causes.hpp"
#include "support/real_pipeline.hpp"

namespace tilescope::test {
namespace {

std::set<std::string> real_compute_set_names() {
  std::set<std::string> names;
  for (const DrawnBlock& block : real_pipeline_blocks()) {
    if (block.tag == "OnTileExecute") names.insert(block.name);
  }
  for (const auto& folder : std::filesystem::directory_iterator(corpus("poplar-json"))) {
    const Json file = parse_json(read_file(open_poplar(folder.path())->files().anchor.path));
    for (const Json& step : file["simulation"]["steps"]) {
      if (step["type"] == "OnTileExecute") names.insert(step["name"].get<std::string>());
    }
  }
  return names;
}

/// What follows the last slash, with N for each number.
std::string ending_of(const std::string& name) {
  static const std::regex number(R"(\d+)");
  return std::regex_replace(name.substr(name.rfind('/') + 1), number, "N");
}

}  // namespace

TEST_CASE("Every compute set of the real runs is classified") {
  // Model-labelled: every ending that the seven runs have.
  const std::set<std::string> moves{
      "Acts",        "OnTileCopy-N", "OnTileCopyPre-N", "PostArrange-N",   "PreArrange-N",
      "PreMeCopy-N", "Transpose",    "Transpose_#N",    "WeightTranspose", "Weights"};
  const std::set<std::string> computes{"",
                                       "Absolute",
                                       "Add",
                                       "AddTo",
                                       "Addend",
                                       "Cast",
                                       "CastNDSingleWorker",
                                       "Clamp",
                                       "Convolve",
                                       "Divide",
                                       "Equal",
                                       "Exponent",
                                       "GreaterThanEqual",
                                       "InvStdDevToVariance",
                                       "Inverse",
                                       "LessThanEqual",
                                       "LogEpsMul",
                                       "Logarithm",
                                       "LogarithmOnePlus",
                                       "LogicalAnd",
                                       "Maximum",
                                       "Minimum",
                                       "Multiply",
                                       "NegSub",
                                       "Negate",
                                       "NonLinearityGrad",
                                       "Nonlinearity",
                                       "NotEqual",
                                       "OneHotEncode",
                                       "Power",
                                       "Reduce",
                                       "ReduceN",
                                       "Reduce_Second_Stage",
                                       "Rsqrt",
                                       "Select",
                                       "Signum",
                                       "Sqrt",
                                       "Subtract",
                                       "VarianceToInvStdDev",
                                       "a",
                                       "add.N.clone_expression",
                                       "constMovingAverage",
                                       "constMovingAverageSquare",
                                       "counter_N",
                                       "exit_update",
                                       "iStdDev",
                                       "iota",
                                       "iterator_update",
                                       "nonLinearityInplace",
                                       "normal",
                                       "setMasterSeed",
                                       "slice",
                                       "update",
                                       "updateStep"};
  const std::set<std::string> library_parts{
      "Op",       "GlobalPre", "IotaSigned", "OnTileCopy",    "Conv",
      "Convolve", "Acts",      "PreArrange", "matmulGrouped", "dynamicSlice_d1"};
  const std::set<std::string> names = real_compute_set_names();
  REQUIRE(names.size() > 1000);
  for (const std::string& name : names) {
    CAPTURE(name);
    const std::string ending = ending_of(name);
    REQUIRE((moves.contains(ending) || computes.contains(ending)));
    REQUIRE(is_rearrangement(name) == moves.contains(ending));
    const std::string type = operation_of_step(name, "OnTileExecute").type;
    CAPTURE(type);
    REQUIRE_FALSE(library_parts.contains(type));
    REQUIRE(type.find_first_not_of("0123456789") != std::string::npos);
  }
}

TEST_CASE("A user's names do not make compute a rearrangement") {
  const std::string name =
      GENERATE("decoder/transposed_conv/Conv_3x3/Convolve", "Transpose/104/Op/Add",
               "copy_head/Op/Multiply", "rearrange_block/Reduce0", "layer/Acts");
  CHECK_FALSE(is_rearrangement(name));
}

TEST_CASE("A step's name gives its operation and type, from PopART and from TensorFlow") {
  const auto [name, operation, type] = GENERATE(table<std::string, std::string, std::string>(
      {{"matmul/100/matmulGrouped/Conv_1/Convolve", "matmul/100", "matmul"},
       {"add/101/Op/Add", "add/101", "add"},
       {"matmul:MatMulRhsGradOp/166/matmulGrouped/Conv_1/Reduce0", "matmul:MatMulRhsGradOp/166",
        "MatMulRhsGradOp"},
       {"copy20_Copy_add/101/Op/Add/Out_to_gelu/102/OnTileCopy-0", "gelu/102", "gelu"},
       {"model/conv2d_6/Conv2D/convolution.189/Conv_3x3/Convolve", "model/conv2d_6/Conv2D",
        "Conv2D"},
       {"Adam/Pow_1/power.4/Op/Power", "Adam/Pow_1", "Pow"}}));
  const NamedOperation named = operation_of_step(name, "OnTileExecute");
  CHECK(named.name == operation);
  CHECK(named.type == type);
}

TEST_CASE("PopART's ids are told from the numbers of layers") {
  CHECK(without_popart_ids("encoder/11/fc/1204/Conv_1/Convolve") ==
        "encoder/11/fc/Conv_1/Convolve");
  CHECK(without_popart_ids("adamupdater/380") == "adamupdater");
  CHECK(without_popart_ids("/iota.250/") == "/iota.250/");
}

}  // namespace tilescope::test
