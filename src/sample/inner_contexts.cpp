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
    for (; most > 0 && left_ > 0; --most) {
      --left_;
      const std::uint64_t percent = below(100);
      if (percent < 11) {
        write_call(parent);
      } else if (percent < 32) {
        write_named(parent, variable_keys());
      } else if (percent < 42) {
        write_named(parent, constant_keys());
      } else if (percent < 57) {
        write_named(parent, {{"category", "computeSet"}});
      } else {
        constexpr std::array types{"Execute",  "Execute", "Execute",   "Sequence",
                                   "Sequence", "Copy",    "WriteUndef"};
        write(contexts_.reserve(),
              {"poplar", "", parent, 0, {{"category", "program"}, {"type", one_of(types)}}});
      }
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

  /// Six in ten names are new.
  void write_named(ContextId parent, json keys) {
    std::string name = one_of(std::array{"partials", "scale", "offset", "zeros", "Reduce", "Cast"});
    if (below(10) < 6) name = fmt::format("{}/{}{}", call_name_, name, left_);
    write(contexts_.reserve(), {"poplar", name, parent, 0, std::move(keys)});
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
    write(call, {"poplibs", "", parent, 0, {{"api", api}, {"args", std::move(arguments)}}});
  }

  void write(ContextId id, Context context) {
    constexpr std::uint64_t places_in_sdk = 2000;
    context.place_in_sdk = static_cast<std::uint32_t>(1 + below(places_in_sdk));
    contexts_.write(id, std::move(context));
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
