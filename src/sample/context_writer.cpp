#include "sample/context_writer.hpp"

#include "sample/model_source.hpp"

namespace tilescope::sample {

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
  const bool in_model = context.line != 0;
  const std::string file = in_model ? "./" + std::string(model_file_name)
                                    : "/opt/jenkins/sample/" + context.layer + "/lower.cpp";
  nlohmann::json& keys = context.keys;
  keys["id"] = id.value;
  keys["layer"] = context.layer;
  keys["name"] = strings_.intern(context.name).value;
  keys["location"] = {{"fileName", strings_.intern(file).value},
                      {"functionName", strings_.intern(in_model ? "forward" : "grow").value},
                      {"lineNumber", in_model ? context.line : 100}};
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
