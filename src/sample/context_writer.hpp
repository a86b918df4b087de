#pragma once

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/string_pool.hpp"
#include "tilescope/core/ids.hpp"

namespace tilescope::sample {

struct Context {
  std::string layer;
  std::string name;
  ContextId parent;
  /// A line of the model's source, or 0 for somewhere in the SDK.
  std::uint32_t line = 0;
  nlohmann::json keys = nlohmann::json::object();
  /// Without a line of the model: which of the SDK's files, functions and lines it comes from.
  std::uint32_t place_in_sdk = 0;
};

/// Streams contexts into a debug.cbor.
class ContextWriter {
 public:
  explicit ContextWriter(std::filesystem::path path);

  /// An id for a context that is written later, after its children, as Poplar often does.
  ContextId reserve() { return {++last_id_}; }
  ContextId write(ContextId id, Context context);
  ContextId write(Context context) { return write(reserve(), std::move(context)); }
  /// Adds the string table.
  void finish();

 private:
  void put(const nlohmann::json& value);

  std::filesystem::path path_;
  std::ofstream file_;
  StringPool strings_;
  std::uint32_t last_id_ = 0;
};

}  // namespace tilescope::sample
