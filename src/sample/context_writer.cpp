#include "sample/context_writer.hpp"

#include <fmt/core.h>

#include "sample/model_source.hpp"

namespace tilescope::sample {
namespace {

struct Location {
  std::string file;
  std::string function;
  std::uint32_t line = 0;
};

Location location_of(const Context& context) {
  if (context.line != 0) return {"./" + std::string(model_file_name), "forward", context.line};
  const std::string folder = "/opt/jenkins/sample/" + context.layer;
  const std::uint32_t place = context.place_in_sdk;
  if (place == 0) return {folder + "/lower.cpp", "grow", 100};
  return {fmt::format("{}/part{}.cpp", folder, place / 50), fmt::format("step{}", place / 5),
          10 + (place % 50 * 23)};
}

}  // namespace

ContextWriter::ContextWriter(std::filesystem::path path)
    : path_(std::move(path)), file_(path_, std::ios::binary) {
  // A map of two entries, the first an array that runs until a break.
  file_ << '\xa2';
  put("contexts");
  file_ << '\x9f';
}

void ContextWriter::put(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  file_ << bytes;
}

ContextId ContextWriter::write(ContextId id, Context context) {
  const Location location = location_of(context);
  nlohmann::json& keys = context.keys;
  keys["id"] = id.value;
  keys["layer"] = context.layer;
  keys["name"] = strings_.intern(context.name).value;
  keys["location"] = {{"fileName", strings_.intern(location.file).value},
                      {"functionName", strings_.intern(location.function).value},
                      {"lineNumber", location.line}};
  if (context.parent.value != 0) keys["parentId"] = context.parent.value;
  put(keys);
  return id;
}

void ContextWriter::finish() {
  file_ << '\xff';
  put("stringTable");
  nlohmann::json table = nlohmann::json::array();
  for (StringId id; id.value < strings_.size(); ++id.value) table.push_back(strings_[id]);
  put(table);
  if (!file_.flush()) throw std::runtime_error(path_.string() + ": cannot be written");
}

}  // namespace tilescope::sample
