#include "tilescope/analysis/attribution/step_names.hpp"

#include <re2/re2.h>

#include "tilescope/analysis/attribution/model_layers.hpp"

namespace tilescope {
namespace {

/// The first of a copy's destinations.
std::string_view destination_of(std::string_view copy) {
  const std::size_t to = copy.rfind("_to_");
  if (to == std::string_view::npos) return {};
  copy.remove_prefix(to + std::string_view("_to_").size());
  if (copy.starts_with('{')) copy.remove_prefix(1);
  return copy.substr(0, copy.find_first_of(",}"));
}

/// TensorFlow's path, up to the XLA instruction: "fusion", or one such as "convolution.144". Empty
/// when it has none.
std::string before_instruction(std::string_view path) {
  static const RE2 instruction(
      R"(^(.+?)/(?:[a-z][a-z0-9_-]*\.\d+[^/]*|fusion|custom-call|convolution|dot|reduce)(?:/|$))",
      RE2::Latin1);
  std::string operation;
  RE2::PartialMatch({path.data(), path.size()}, instruction, &operation);
  return operation;
}

/// TensorFlow numbers the second operation of a type "MatMul_1".
std::string type_in(const std::string& operation) {
  static const RE2 number(R"([_.]\d+$)", RE2::Latin1);
  std::string type = operation.substr(operation.rfind('/') + 1);
  RE2::Replace(&type, number, "");
  return type;
}

}  // namespace

std::string scope_of(const std::string& operation) {
  static const RE2 gradient_scope(R"(^(?:.*/)?(?:gradients(?:_\d+)?|gradient_tape)/)", RE2::Latin1);
  static const RE2 scope(R"(^((?:(?:model|sequential|functional)(?:_\d+)?/)?[^/]+)/)", RE2::Latin1);
  std::string name = operation;
  RE2::Replace(&name, gradient_scope, "");
  if (std::string layer = usual_layer_of(name); !layer.empty()) return layer;
  std::string outermost;
  return RE2::PartialMatch(name, scope, &outermost) ? outermost : "(outside any layer)";
}

NamedOperation operation_of_step(std::string_view name, std::string_view step_type) {
  const bool is_copy = name.starts_with("Copy_") || name.starts_with("Copy.");
  std::string operation = before_instruction(is_copy ? destination_of(name) : name);
  if (operation.empty() && is_copy) operation = "Copy";
  if (operation.empty()) {
    // Without an instruction, the last part of the path is taken to be the step's own. A number at
    // the end of the rest changes with every compilation.
    static const RE2 number(R"([-_.]?\d+$)", RE2::Latin1);
    operation = name.substr(0, name.rfind('/'));
    if (operation.find('/') == std::string::npos) RE2::Replace(&operation, number, "");
  }
  if (operation.empty()) operation = name.empty() ? step_type : name;
  return {operation, type_in(operation), scope_of(operation)};
}

}  // namespace tilescope
