#include <flatbuffers/flatbuffers.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "sample/sample.hpp"

namespace tilescope::sample {
namespace {

/// TensorFlow Lite's numbers.
enum class OperatorCode : std::uint8_t { Add = 0, Conv = 3, Depthwise = 4, Transpose = 39 };

struct NetworkLayer {
  const char* name;
  OperatorCode code;
  /// Of its output, which is square.
  std::int32_t size;
  std::int32_t channels;
  std::int32_t kernel;
};

constexpr NetworkLayer picture{"picture", OperatorCode::Add, 224, 3, 0};
constexpr auto network =
    std::to_array<NetworkLayer>({{"stem", OperatorCode::Conv, 112, 32, 3},
                                 {"block1/depthwise", OperatorCode::Depthwise, 112, 32, 3},
                                 {"block1/project", OperatorCode::Conv, 112, 64, 1},
                                 {"block2/reduce", OperatorCode::Conv, 56, 128, 3},
                                 {"block2/depthwise", OperatorCode::Depthwise, 56, 128, 3},
                                 {"block2/project", OperatorCode::Conv, 56, 128, 1},
                                 {"block2/add", OperatorCode::Add, 56, 128, 0},
                                 {"block2/transpose", OperatorCode::Transpose, 56, 128, 0},
                                 {"block3/reduce", OperatorCode::Conv, 28, 256, 3},
                                 {"block3/mix", OperatorCode::Conv, 28, 256, 3},
                                 {"block3/add", OperatorCode::Add, 28, 256, 0},
                                 {"head", OperatorCode::Conv, 14, 1000, 1}});

std::int64_t elements_of(const NetworkLayer& layer) {
  return std::int64_t{layer.size} * layer.size * layer.channels;
}

std::string encode_network_log() {
  // The engines of the 37X.
  constexpr std::uint64_t conv = 0;
  constexpr std::uint64_t vector = 2;
  constexpr std::uint64_t loading = 4;
  constexpr std::uint64_t storing = 11;
  constexpr std::uint64_t layer_mark = 19;
  constexpr std::int64_t pieces = 16;
  std::string log;
  const auto record = [&log](std::uint64_t engine, std::int64_t start, std::int64_t cycles) {
    const std::uint64_t low = engine == storing ? std::uint64_t{1} << 56U : 0;
    const std::uint64_t high = (engine << 59U) | (static_cast<std::uint64_t>(start) << 35U) |
                               (static_cast<std::uint64_t>(cycles) << 17U);
    for (const std::uint64_t word : {low, high}) {
      for (unsigned shift = 0; shift < 64; shift += 8) log += static_cast<char>(word >> shift);
    }
  };
  std::int64_t clock = 0;
  record(layer_mark, clock, 0);
  const NetworkLayer* before = &picture;
  for (const NetworkLayer& layer : network) {
    const bool is_conv = layer.code == OperatorCode::Conv;
    const std::int64_t macs =
        elements_of(layer) * layer.kernel * layer.kernel * (is_conv ? before->channels : 1);
    const std::int64_t work =
        (macs > 0 ? macs / (is_conv ? 1024 : 64) : elements_of(layer) / 16) / pieces;
    // A transpose moves single elements.
    const std::int64_t load =
        elements_of(*before) / (layer.code == OperatorCode::Transpose ? 1 : 8) / pieces;
    const std::int64_t store = elements_of(layer) / 16 / pieces;
    const std::int64_t stride = std::max({work, load, store}) + 40;
    for (std::int64_t piece = 0; piece < pieces; ++piece) {
      const std::int64_t start = clock + 1 + (piece * stride);
      record(loading, start, load);
      record(macs > 0 ? conv : vector, start + load, work);
      record(storing, start + load + work, store);
    }
    clock += ((pieces - 1) * stride) + load + work + store + 200;
    record(layer_mark, clock, 0);
    before = &layer;
  }
  return log;
}

std::string encode_network() {
  using flatbuffers::FieldIndexToOffset;
  using Table = flatbuffers::Offset<flatbuffers::Table>;
  using Numbers = std::vector<std::int32_t>;
  constexpr std::int8_t int8_type = 9;
  flatbuffers::FlatBufferBuilder builder;
  std::vector<Table> tensors;
  const auto add_tensor = [&](const std::string& name, const Numbers& shape) {
    const auto stored_shape = builder.CreateVector(shape);
    const auto stored_name = builder.CreateString(name);
    const auto start = builder.StartTable();
    builder.AddOffset(FieldIndexToOffset(0), stored_shape);
    builder.AddElement<std::int8_t>(FieldIndexToOffset(1), int8_type, 0);
    builder.AddOffset(FieldIndexToOffset(3), stored_name);
    tensors.emplace_back(builder.EndTable(start));
    return static_cast<std::int32_t>(tensors.size() - 1);
  };
  const auto add_output = [&](const NetworkLayer& layer) {
    return add_tensor(layer.name, {1, layer.size, layer.size, layer.channels});
  };

  std::vector<Table> codes;
  std::vector<Table> operators;
  Numbers outputs{add_output(picture)};
  const NetworkLayer* before = &picture;
  for (const NetworkLayer& layer : network) {
    Numbers inputs{outputs.back()};
    const std::string weight = std::string(layer.name) + ".weight";
    if (layer.code == OperatorCode::Conv)
      inputs.push_back(
          add_tensor(weight, {layer.channels, layer.kernel, layer.kernel, before->channels}));
    if (layer.code == OperatorCode::Depthwise)
      inputs.push_back(add_tensor(weight, {1, layer.kernel, layer.kernel, layer.channels}));
    if (layer.code == OperatorCode::Add) inputs.push_back(outputs.at(outputs.size() - 2));
    outputs.push_back(add_output(layer));
    const auto stored_inputs = builder.CreateVector(inputs);
    const auto stored_outputs = builder.CreateVector(Numbers{outputs.back()});
    const auto operation = builder.StartTable();
    builder.AddElement(FieldIndexToOffset(0), static_cast<std::uint32_t>(codes.size()), 0U);
    builder.AddOffset(FieldIndexToOffset(1), stored_inputs);
    builder.AddOffset(FieldIndexToOffset(2), stored_outputs);
    operators.emplace_back(builder.EndTable(operation));
    const auto code = builder.StartTable();
    builder.AddElement(FieldIndexToOffset(3), static_cast<std::int32_t>(layer.code), 0);
    codes.emplace_back(builder.EndTable(code));
    before = &layer;
  }
  const auto stored_tensors = builder.CreateVector(tensors);
  const auto graph_inputs = builder.CreateVector(Numbers{outputs.front()});
  const auto graph_outputs = builder.CreateVector(Numbers{outputs.back()});
  const auto stored_operators = builder.CreateVector(operators);
  const auto graph = builder.StartTable();
  builder.AddOffset(FieldIndexToOffset(0), stored_tensors);
  builder.AddOffset(FieldIndexToOffset(1), graph_inputs);
  builder.AddOffset(FieldIndexToOffset(2), graph_outputs);
  builder.AddOffset(FieldIndexToOffset(3), stored_operators);
  const Table stored_graph(builder.EndTable(graph));
  const auto graphs = builder.CreateVector(std::vector{stored_graph});
  const auto stored_codes = builder.CreateVector(codes);
  const auto model = builder.StartTable();
  builder.AddOffset(FieldIndexToOffset(1), stored_codes);
  builder.AddOffset(FieldIndexToOffset(2), graphs);
  builder.Finish(Table(builder.EndTable(model)), "SIM2");
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

}  // namespace

void write_sigmastar_sample(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (const auto& [name, bytes] :
       {std::pair("tilescope-sample_log_core0.bin", encode_network_log()),
        {"tilescope-sample_fixed.sim", encode_network()}}) {
    if (!(std::ofstream(folder / name, std::ios::binary) << bytes << std::flush))
      throw std::runtime_error((folder / name).string() + ": cannot be written");
  }
}

}  // namespace tilescope::sample
