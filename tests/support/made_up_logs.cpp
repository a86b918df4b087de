#include "support/made_up_logs.hpp"

#include <flatbuffers/flatbuffers.h>

namespace tilescope::test {

std::string encode_log(const std::vector<Record>& records) {
  std::string log;
  for (const Record& record : records) {
    std::string bytes(16, '\0');
    const auto put = [&](unsigned lowest, unsigned highest, std::uint64_t value) {
      for (unsigned bit = lowest; bit <= highest; ++bit, value /= 2)
        bytes[bit / 8] = static_cast<char>(static_cast<unsigned char>(bytes[bit / 8]) |
                                           ((value % 2) << (bit % 8)));
    };
    put(123, 127, record.engine);
    put(99, 122, record.start);
    put(81, 98, record.cycles);
    put(56, 56, record.store ? 1 : 0);
    log += bytes;
  }
  return log;
}

std::string make_model() {
  using flatbuffers::FieldIndexToOffset;
  using Table = flatbuffers::Offset<flatbuffers::Table>;
  flatbuffers::FlatBufferBuilder builder;
  const auto table = [&](const auto& fill) {
    const auto start = builder.StartTable();
    fill();
    return Table(builder.EndTable(start));
  };
  const auto custom = builder.CreateString("Fix2Float");
  const auto codes = builder.CreateVector(std::vector{
      table([&] {
        builder.AddElement<std::int8_t>(FieldIndexToOffset(0), 32, 0);
        builder.AddOffset(FieldIndexToOffset(1), custom);
      }),
      table([&] { builder.AddElement<std::int8_t>(FieldIndexToOffset(0), 3, 0); }), table([&] {
        builder.AddElement<std::int8_t>(FieldIndexToOffset(0), 127, 0);
        builder.AddElement<std::int32_t>(FieldIndexToOffset(3), 150, 0);
      })});
  const auto numbers = [&](const std::vector<std::int32_t>& values) {
    return builder.CreateVector(values);
  };
  // A picture and a weight, and then each operator's output.
  std::vector<Table> tensor_list;
  for (const std::int32_t channels : {3, 3, 1, 1, 1}) {
    const auto shape = numbers({1, 2, 2, channels});
    const auto name = builder.CreateString("t" + std::to_string(tensor_list.size()));
    tensor_list.push_back(table([&] {
      builder.AddOffset(FieldIndexToOffset(0), shape);
      builder.AddOffset(FieldIndexToOffset(3), name);
    }));
  }
  std::vector<Table> list;
  for (std::int32_t output = 2; const std::uint32_t code : {1U, 0U, 2U}) {
    const auto inputs = code == 1 ? numbers({0, 1}) : numbers({output - 1});
    const auto outputs = numbers({output++});
    list.push_back(table([&] {
      builder.AddElement<std::uint32_t>(FieldIndexToOffset(0), code, 0);
      builder.AddOffset(FieldIndexToOffset(1), inputs);
      builder.AddOffset(FieldIndexToOffset(2), outputs);
    }));
  }
  const auto tensors = builder.CreateVector(tensor_list);
  const auto inputs = numbers({0});
  const auto operators = builder.CreateVector(list);
  const auto graphs = builder.CreateVector(std::vector{table([&] {
    builder.AddOffset(FieldIndexToOffset(0), tensors);
    builder.AddOffset(FieldIndexToOffset(1), inputs);
    builder.AddOffset(FieldIndexToOffset(3), operators);
  })});
  builder.Finish(table([&] {
                   builder.AddOffset(FieldIndexToOffset(1), codes);
                   builder.AddOffset(FieldIndexToOffset(2), graphs);
                 }),
                 "SIM2");
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

}  // namespace tilescope::test
