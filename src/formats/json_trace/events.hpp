#pragma once

#include "formats/json_trace/json_trace.hpp"

namespace tilescope::formats::json_trace {

/// Receives a JSON document's values as they are read. A path has the keys from the top down,
/// each followed by '/', with "[]/" for an array: "simulation/steps/[]/type/".
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_number(std::string_view path, double value) = 0;
  virtual void on_text(std::string_view path, const std::string& value) = 0;
  virtual void on_object_end(std::string_view path) = 0;
};

/// Returns why it stopped early, or nothing. It holds only a window of the file.
std::string stream_json(const File& file, Listener& listener, const Progress& progress);

}  // namespace tilescope::formats::json_trace
