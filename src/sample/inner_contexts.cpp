#include "sample/inner_contexts.hpp"

#include <fmt/core.h>

#include <array>

#include "sample/plan.hpp"

namespace tilescope::sample {
namespace {

using nlohmann::json;

class InnerContexts {
 public:
  InnerContexts(ContextWriter& contexts, const std::string& call_name, std::uint32_t count,
                std::uint64_t seed)
      : contexts_(contexts), call_name_(call_name), left_(count), random_(seed) {}

  /// Writes at most `most` children of `parent`.
  void write_children(ContextId parent, std::uint64_t most) {
    json keys;
    std::uint32_t place = 0;
    for (; most > 0 && left_ > 0; --most) {
      --left_;
      if (below(100) < 11) {
        write_call(parent);
        continue;
      }
      // Several things of one kind are often made in a row.
      if (keys.is_null() || below(100) >= 62) {
        keys = keys_of_any_kind();
        place = any_place();
      }
      const bool has_name = keys["category"] != "program";
      contexts_.write({"poplar", has_name ? any_name() : "", parent, 0, keys, place});
    }
  }

 private:
  std::uint64_t below(std::uint64_t end) {
    random_ = mix(random_);
    return random_ % end;
  }

  template <std::size_t Size>
  const char* one_of(const std::array<const char*, Size>& words) {
    return words.at(below(Size));
  }

  const char* element_type() { return one_of(std::array{"half", "half", "float", "unsigned int"}); }

  /// Half of them are scalars, as in a real file.
  std::vector<std::uint64_t> shape() {
    if (below(2) == 0) return {1};
    std::vector<std::uint64_t> sizes(1 + below(2));
    for (std::uint64_t& size : sizes) size = (1 + below(6)) << below(8);
    return sizes;
  }

  json variable_keys() {
    return {
        {"category", "var"}, {"mappingMethod", 0}, {"shape", shape()}, {"type", element_type()}};
  }

  json constant_keys() {
    const bool is_real = below(2) == 0;
    const int bytes = is_real ? 4 : 8;
    return {{"category", "varConst"},
            {"broadcast", below(2)},
            {"shape", shape()},
            {"traits",
             {{"align", bytes},
              {"isFloat", is_real},
              {"isIntegral", !is_real},
              {"isSigned", is_real},
              {"size", bytes}}}};
  }

  json keys_of_any_kind() {
    const std::uint64_t percent = below(100);
    if (percent < 23) return variable_keys();
    if (percent < 35) return constant_keys();
    if (percent < 52) return {{"category", "computeSet"}};
    constexpr std::array types{"Execute",  "Execute", "Execute",   "Sequence",
                               "Sequence", "Copy",    "WriteUndef"};
    return {{"category", "program"}, {"type", one_of(types)}};
  }

  /// Six in ten are new.
  std::string any_name() {
    const char* word = one_of(std::array{"partials", "scale", "offset", "zeros", "Reduce", "Cast"});
    return below(10) < 6 ? fmt::format("{}/{}{}", call_name_, word, left_) : word;
  }

  /// Its children come before it.
  void write_call(ContextId parent) {
    const ContextId call = contexts_.reserve();
    write_children(call, below(6));
    json arguments{{"options", json::object()}};
    for (std::uint64_t count = 1 + below(3); count > 0; --count)
      arguments[one_of(std::array{"a", "b", "in", "out"})] = {{"shape", json(shape()).dump()},
                                                              {"type", element_type()}};
    const char* api = one_of(std::array{"mapInPlace", "cast", "fill", "reduceWithOutput"});
    contexts_.write(
        call,
        {"poplibs", "", parent, 0, {{"api", api}, {"args", std::move(arguments)}}, any_place()});
  }

  std::uint32_t any_place() {
    constexpr std::uint64_t places_in_sdk = 2000;
    return static_cast<std::uint32_t>(1 + below(places_in_sdk));
  }

  ContextWriter& contexts_;
  const std::string& call_name_;
  std::uint32_t left_;
  std::uint64_t random_;
};

}  // namespace

void write_inner_contexts(ContextWriter& contexts, ContextId call, const std::string& call_name,
                          std::uint32_t count, std::uint64_t seed) {
  InnerContexts(contexts, call_name, count, seed).write_children(call, count);
}

}  // namespace tilescope::sample
