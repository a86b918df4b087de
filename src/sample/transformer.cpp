#include "sample/transformer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "sample/lowering.hpp"
#include "sample/model_source.hpp"

namespace tilescope::sample {
namespace {

constexpr std::int64_t vocabulary = 4096;

struct Operator {
  const char* torch;
  const char* onnx;
  const char* poplibs;
  Codelet codelet;
};

constexpr Operator matmul{"matmul", "MatMul", "matMul", Codelet::Convolution};
constexpr Operator add{"add", "Add", "add", Codelet::Binary};
constexpr Operator softmax{"softmax", "Softmax", "softmax", Codelet::Statistics};
constexpr Operator layer_norm{"layer_norm", "GroupNormalization", "groupNormalise",
                              Codelet::Statistics};
constexpr Operator gelu{"gelu", "Gelu", "nonLinearity", Codelet::NonLinearity};
constexpr Operator gather{"embedding", "Gather", "multiSlice", Codelet::Slice};
constexpr Operator loss{"cross_entropy", "Nll", "reduce", Codelet::Reduce};
constexpr Operator update{"sgd", "SGD1VarUpdate", "scaledAddTo", Codelet::ScaledAdd};

class Transformer {
 public:
  Transformer(const SampleOptions& options, ContextWriter& contexts)
      : options_(options), contexts_(contexts), lowering_(options, contexts) {}

  Plan build() {
    lowering_.open(ProgramType::Repeat, "gradient accumulation", {}, accumulation_steps);
    lowering_.open(ProgramType::Sequence, "micro-batch", {});
    const Tensor result = forward();
    backward(result);
    lowering_.close();
    lowering_.close();
    update_weights();
    if (options_.planted_bytes > 0) {
      lowering_.add_tensor("cache/table", {options_.planted_bytes / 2},
                           {{0}, 0, std::min(options_.planted_tiles, options_.tiles_per_ipu)},
                           torch_context("cache/table", "parameter", "self.words = "), true);
    }
    return lowering_.finish();
  }

 private:
  struct Recorded {
    std::string name;
    const Operator* op;
    ContextId origin;
    std::vector<Tensor> inputs;
    Tensor output;
  };
  struct Weight {
    Tensor value;
    Tensor gradient;
    Tensor momentum;
  };

  ContextId torch_context(const std::string& name, const char* type, std::string_view code) {
    return contexts_.write(
        {"poptorch",
         name,
         {},
         line_of(code),
         {{"op_type", type}, {"op_name", name}, {"torch_schema", fmt::format("aten::{}", type)}}});
  }

  ContextId popart_tensor(const std::string& name, const Shape& shape, const char* type,
                          ContextId parent) {
    return contexts_.write({"popart",
                            name,
                            parent,
                            0,
                            {{"category", "tensor"},
                             {"tensorId", name},
                             {"shape", shape},
                             {"elementType", "FLOAT16"},
                             {"type", type}}});
  }

  static std::vector<std::string> names_of(const std::vector<Tensor>& tensors) {
    std::vector<std::string> names(tensors.size());
    std::ranges::transform(tensors, names.begin(), &Tensor::name);
    return names;
  }

  ContextId popart_op(const std::string& name, const std::string& type,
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
                             {"inputs", names_of(inputs)},
                             {"outputs", {output}}}});
  }

  Tensor new_output(const std::string& name, const Shape& shape, ContextId op) {
    popart_tensor(name, shape, "ActGrad", op);
    return lowering_.add_tensor(name, shape, lowering_.choose_tiles(ipu_, name), op, false);
  }

  Tensor weight(const std::string& name, const Shape& shape, std::string_view code,
                std::uint32_t only_tiles = 0) {
    const ContextId origin = torch_context(name, "parameter", code);
    const auto state = [&](const std::string& state_name, std::uint32_t tiles) {
      TileSpan span = lowering_.choose_tiles(ipu_, name);
      if (tiles > 0) span.count = std::min(span.count, tiles);
      return lowering_.add_tensor(state_name, shape, span,
                                  popart_tensor(state_name, shape, "Variable", origin), true);
    };
    return weights_
        .emplace(name, Weight{state(name, only_tiles), state(name + ".grad", 0),
                              state(name + ".momentum", 0)})
        .first->second.value;
  }

  /// The tensor on the current IPU, copied there if need be.
  Tensor here(const Tensor& tensor, ContextId origin) {
    if (tensor.span.ipu == ipu_) return tensor;
    const std::string name = fmt::format("{}_ipu{}", tensor.name, ipu_.value);
    const ContextId op = popart_op(name + "/copy", "IpuCopy", {tensor}, name, origin);
    Tensor copy = new_output(name, tensor.shape, op);
    lowering_.copy_between_ipus(tensor, copy, op);
    copied_from_[name] = tensor.name;
    return copy;
  }

  void run(const std::string& name, const Operator& op, const std::vector<Tensor>& inputs,
           const Tensor& output, ContextId context) {
    const bool planted = options_.problems && name == "head/loss";
    const std::int64_t flops = &op == &matmul ? 2 * inputs.front().shape.back() : 4;
    lowering_.run({name, op.poplibs, op.codelet, context, inputs, flops, planted ? 288U : 0U},
                  output);
  }

  Tensor compute(const std::string& name, const Operator& op, const std::string& type,
                 const std::vector<Tensor>& inputs, const Shape& shape, ContextId parent) {
    const ContextId context = popart_op(name, type, inputs, name + ":0", parent);
    Tensor output = new_output(name + ":0", shape, context);
    run(name, op, inputs, output, context);
    return output;
  }

  Tensor apply(const std::string& name, const Operator& op, const std::vector<Tensor>& inputs,
               const Shape& shape, std::string_view code) {
    const ContextId torch = torch_context(name, op.torch, code);
    const ContextId onnx = contexts_.write({"onnx",
                                            name,
                                            torch,
                                            0,
                                            {{"category", "op"},
                                             {"opName", name},
                                             {"opType", op.onnx},
                                             {"domain", "ai.onnx"},
                                             {"input", names_of(inputs)},
                                             {"output", {name + ":0"}}}});
    // Each of these is followed by dropout, which every layer of an IPU draws by one function.
    if (&op == &softmax || &op == &gelu) lowering_.call_random(ipu_, onnx);
    tape_.push_back({name, &op, onnx, inputs, compute(name, op, op.onnx, inputs, shape, onnx)});
    return tape_.back().output;
  }

  Tensor layer(const std::string& scope, const Tensor& input) {
    const std::int64_t hidden = options_.hidden_size;
    const std::int64_t batch = options_.batch_size;
    const std::int64_t length = options_.sequence_length;
    const Shape square{batch, std::max<std::int64_t>(hidden / 64, 1), length, length};
    const Shape wide{batch, length, 4 * hidden};
    const auto linear = [&](const std::string& name, const Tensor& x, std::int64_t width,
                            std::string_view member) {
      const Tensor matrix = weight(scope + name + ".weight", {x.shape.back(), width},
                                   fmt::format("self.{} = ", member));
      return apply(scope + name, matmul, {x, matrix}, {batch, length, width},
                   fmt::format("self.{}(", member));
    };
    lowering_.open(ProgramType::Sequence, scope, {});
    const Tensor x = here(input, {});
    const Tensor qkv = linear("/attention/qkv", x, 3 * hidden, "qkv");
    const Tensor scores = apply(scope + "/attention/scores", matmul, {qkv}, square, "scores = ");
    const Tensor weights =
        apply(scope + "/attention/softmax", softmax, {scores}, square, "weights = ");
    const Tensor context =
        apply(scope + "/attention/context", matmul, {weights, qkv}, x.shape, "context = ");
    const Tensor attended = linear("/attention/project", context, hidden, "project");
    const Tensor normal =
        apply(scope + "/norm", layer_norm, {attended, x}, x.shape, "F.layer_norm");
    const Tensor active =
        apply(scope + "/mlp/gelu", gelu, {linear("/mlp/expand", normal, 4 * hidden, "expand")},
              wide, "F.gelu");
    Tensor output = apply(scope + "/residual", add,
                          {linear("/mlp/contract", active, hidden, "contract"), normal}, x.shape,
                          "self.contract(");
    lowering_.close();
    return output;
  }

  Tensor forward() {
    const Shape activations{options_.batch_size, options_.sequence_length, options_.hidden_size};
    lowering_.open(ProgramType::Sequence, "forward", {});
    const ContextId call = torch_context("tokens", "input", "trainer(batch)");
    const Tensor tokens =
        new_output("tokens", {options_.batch_size, options_.sequence_length}, call);
    lowering_.stream(tokens, false, call);

    Tensor x = apply("embedding/words", gather,
                     {tokens, weight("embedding/words.weight", {vocabulary, options_.hidden_size},
                                     "self.words = ")},
                     activations, "self.words(");
    const Tensor positions =
        weight("embedding/positions", {options_.sequence_length, options_.hidden_size},
               "self.positions = ", options_.problems ? 4 : 0);
    x = apply("embedding/add_positions", add, {x, positions}, activations, "x + self.positions");
    for (std::uint32_t index = 0; index < options_.layers; ++index) {
      ipu_ = {index * options_.ipus / options_.layers};
      x = layer(fmt::format("encoder/layer{}", index), x);
    }
    const Tensor head =
        weight("head/logits.weight", {options_.hidden_size, vocabulary}, "self.head = ");
    x = apply("head/logits", matmul, {x, head},
              {options_.batch_size, options_.sequence_length, vocabulary}, "self.head(");
    x = apply("head/loss", loss, {x}, {options_.batch_size, options_.sequence_length},
              "F.cross_entropy");
    lowering_.stream(x, true, call);
    lowering_.close();
    return x;
  }

  void differentiate(const Recorded& step, std::map<std::string, Tensor>& gradients) {
    ipu_ = step.output.span.ipu;
    const Tensor incoming = here(gradients.at(step.output.name), step.origin);
    const std::string type = std::string(step.op->onnx) + "Grad";
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
      const Tensor& input = step.inputs[i];
      if (input.name == "tokens") continue;
      // What the gradient needs from the forward pass stays live until now.
      std::vector<Tensor> operands{incoming};
      if (step.op != &add)
        operands.push_back(
            step.inputs[step.op == &matmul || step.op == &gather ? step.inputs.size() - 1 - i : i]);
      if (const auto found = weights_.find(input.name); found != weights_.end()) {
        const std::string name = step.name + "/grad_weight";
        const Tensor& sum = found->second.gradient;
        run(name, *step.op, operands, sum, popart_op(name, type, operands, sum.name, step.origin));
        continue;
      }
      const std::string& key =
          copied_from_.contains(input.name) ? copied_from_[input.name] : input.name;
      if (gradients.contains(key)) operands.push_back(gradients[key]);
      const bool passes_through = step.op == &add && operands.size() == 1;
      gradients[key] = passes_through ? incoming
                                      : compute(fmt::format("{}/grad{}", step.name, i), *step.op,
                                                type, operands, input.shape, step.origin);
    }
  }

  void backward(const Tensor& result) {
    lowering_.open(ProgramType::Sequence, "backward", {});
    std::map<std::string, Tensor> gradients{{result.name, result}};
    for (const Recorded& step : std::views::reverse(tape_)) differentiate(step, gradients);
    lowering_.close();
  }

  void update_weights() {
    lowering_.open(ProgramType::Sequence, "update", {});
    for (const auto& [name, state] : weights_) {
      const std::string op_name = "optimizer/" + name;
      const std::vector<Tensor> inputs{state.gradient, state.momentum, state.value};
      run(op_name, update, inputs, state.momentum,
          popart_op(op_name, update.onnx, inputs, name + ":updated",
                    torch_context(op_name, update.torch, "optimizer = ")));
    }
    lowering_.close();
  }

  SampleOptions options_;
  ContextWriter& contexts_;
  Lowering lowering_;
  IpuId ipu_;
  std::uint32_t instances_ = 0;
  std::vector<Recorded> tape_;
  std::map<std::string, Weight> weights_;
  std::map<std::string, std::string> copied_from_;
};

}  // namespace

Plan plan_transformer(const SampleOptions& options, ContextWriter& contexts) {
  return Transformer(options, contexts).build();
}

}  // namespace tilescope::sample
