#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tilescope/core/ids.hpp"

namespace tilescope::python {

namespace py = pybind11;

/// Numbers that NumPy takes over without a copy. They go by the buffer protocol, and not by NumPy's
/// C interface, so one build works with every version of NumPy.
class Buffer {
 public:
  template <typename Number>
  explicit Buffer(std::vector<Number> values)
      : Buffer(std::move(values), py::format_descriptor<Number>::format()) {}
  /// Signed, so that arithmetic on them does not wrap at zero.
  template <typename Tag>
  explicit Buffer(std::vector<Id<Tag>> ids) : Buffer(std::move(ids), int32) {}
  /// `format` is a code of Python's `struct` module for a type of the values' size.
  template <typename Value>
  Buffer(std::vector<Value> values, std::string format)
      : count_(std::ssize(values)), item_bytes_(sizeof(Value)), format_(std::move(format)) {
    const auto owned = std::make_shared<std::vector<Value>>(std::move(values));
    data_ = {owned, owned->data()};
  }

  [[nodiscard]] py::buffer_info info() const { return {data_.get(), item_bytes_, format_, count_}; }

  static constexpr const char* int32 = "i";
  static constexpr const char* truth = "?";

 private:
  std::shared_ptr<void> data_;
  py::ssize_t count_;
  py::ssize_t item_bytes_;
  std::string format_;
};

/// None for a per-tile list that the report does not record.
inline std::optional<Buffer> if_recorded(const std::vector<std::int64_t>& by_tile) {
  return by_tile.empty() ? std::nullopt : std::optional(Buffer(by_tile));
}

/// A report's text need not be UTF-8. As in JSON, what is not is replaced.
inline py::str text_of(std::string_view bytes) {
  return py::bytes(bytes.data(), bytes.size()).attr("decode")("utf-8", "replace");
}

template <typename Tag>
std::optional<std::uint32_t> number_of(const std::optional<Id<Tag>>& id) {
  return id ? std::optional(id->value) : std::nullopt;
}

/// A list with what `convert` gives for each item.
template <typename Items, typename Convert>
py::list list_of(const Items& items, const Convert& convert) {
  py::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

}  // namespace tilescope::python
