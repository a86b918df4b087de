#include "sample/framework_contexts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sample/model_source.hpp"

namespace tilescope::sample {
namespace {

std::vector<std::string> ids_of(const std::vector<Tensor>& tensors) {
  std::vector<std::string> ids(tensors.size());
  std::ranges::transform(tensors, ids.begin(), &Tensor::id);
  return ids;
}

}  // namespace

void FrameworkContexts::place(IpuId ipu, std::uint32_t stage) {
  attributes_ = {{"__ipu_number", std::to_string(ipu.value)},
                 {"__pipeline_stage", std::to_string(stage)}};
}

ContextId FrameworkContexts::torch(const std::string& name, const char* type,
                                   std::string_view code) {
  return contexts_.write(
      {"poptorch",
       name,
       {},
       line_of(code),
       {{"op_type", type}, {"op_name", name}, {"torch_schema", fmt::format("aten::{}", type)}}});
}

ContextId FrameworkContexts::onnx(const std::string& name, const char* type,
                                  const std::vector<Tensor>& inputs, ContextId parent) {
  return contexts_.write({"onnx",
                          name,
                          parent,
                          0,
                          {{"category", "op"},
                           {"opName", name},
                           {"opType", type},
                           {"domain", "ai.onnx"},
                           {"input", ids_of(inputs)},
                           {"output", {name + ":0"}}}});
}

ContextId FrameworkContexts::operation(const std::string& name, const std::string& type,
                                       const std::vector<Tensor>& inputs, const std::string& output,
                                       ContextId parent) {
  return contexts_.write({"popart",
                          name,
                          parent,
                          0,
                          {{"category", "op"},
                           {"opid", "ai.graphcore." + type + ":1"},
                           {"instanceId", ++instances_},
                           {"graphId", ""},
                           {"attributes", attributes_},
                           {"inputs", ids_of(inputs)},
                           {"outputs", {output}}}});
}

ContextId FrameworkContexts::tensor(const std::string& id, const Shape& shape, const char* type,
                                    ContextId parent, Bytes element_bytes) {
  return contexts_.write({"popart",
                          id,
                          parent,
                          0,
                          {{"category", "tensor"},
                           {"tensorId", id},
                           {"shape", shape},
                           {"elementType", element_bytes == 2 ? "FLOAT16" : "FLOAT"},
                           {"type", type}}});
}

}  // namespace tilescope::sample
