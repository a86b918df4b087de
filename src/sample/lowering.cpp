#include "sample/lowering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sample/inner_contexts.hpp"
#include "sample/model_source.hpp"
#include "sample/product_plan.hpp"

namespace tilescope::sample {
namespace {

constexpr std::int64_t workers = 6;

template <typename IdType, typename Item>
IdType append(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return {static_cast<std::uint32_t>(items.size() - 1)};
}

/// `total`, rounded up to whole grains, dealt out as evenly as they allow.
Spread deal(std::int64_t total, TileSpan span, std::int64_t grain) {
  const std::int64_t grains = (total + grain - 1) / grain;
  span.count = static_cast<std::uint32_t>(std::min<std::int64_t>(span.count, grains));
  return {span, grains / span.count * grain, static_cast<std::uint32_t>(grains % span.count),
          grain};
}

/// Chooses the mapping. What is planted is no setting, and leaves the rest where it is.
std::uint64_t mapping_seed(const SampleOptions& options) {
  if (options.keeps_mapping) return options.seed;
  std::vector<std::int64_t> settings{options.batch_size,
                                     options.accumulation_steps,
                                     options.recomputed_layers,
                                     options.recomputes_stages() ? 1 : 0,
                                     options.offloads_state() ? 1 : 0,
                                     options.shard_optimiser_state ? 1 : 0,
                                     options.element_bytes(),
                                     options.partial_bytes(),
                                     std::llround(options.memory_proportion * 100)};
  for (const IpuId ipu : ipus_by_layer(options)) settings.push_back(ipu.value);
  std::uint64_t seed = options.seed;
  for (const std::int64_t setting : settings)
    seed = mix(seed + static_cast<std::uint64_t>(setting));
  return seed;
}

/// Of a product, on one tile of its output. Any other kernel has no plan.
ProductPlan plan_of(const Kernel& kernel, const Tensor& output, Bytes received_bytes,
                    const SampleOptions& options) {
  const std::int64_t elements = deal(output.elements(), output.span, 1).each;
  if (kernel.codelet != Codelet::Convolution)
    return {.compute_cycles = 80 + (elements * kernel.flops_per_element / 2)};
  Bytes weight_bytes = output.always_live ? output.bytes() : 0;
  for (const Tensor& input : kernel.inputs) weight_bytes += input.always_live ? input.bytes() : 0;
  return plan_product(
      {elements, kernel.flops_per_element, received_bytes, weight_bytes / output.span.count},
      output.elements(), options);
}

Spread scaled(Spread spread, std::int64_t factor) {
  spread.each *= factor;
  spread.grain *= factor;
  return spread;
}

}  // namespace

std::int64_t Tensor::elements() const {
  return std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

Lowering::Lowering(const SampleOptions& options, ContextWriter& contexts)
    : plan_{.options = options}, contexts_(contexts), mapping_seed_(mapping_seed(options)) {
  open(
      ProgramType::Sequence, "training",
      contexts_.write({"poplar", "", {}, line_of("trainingModel"), {{"category", "compilation"}}}));
}

std::uint64_t Lowering::hash(std::string_view name) const {
  std::uint64_t value = mapping_seed_;
  for (const char c : name) value = mix(value + static_cast<unsigned char>(c));
  return value | 1U;
}

TileSpan Lowering::choose_tiles(IpuId ipu, std::string_view name) const {
  const std::uint32_t width = plan_.options.tiles_per_ipu;
  const std::uint64_t random = hash(name);
  const std::uint64_t percent = 70 + (mix(random) % 31);
  const auto count =
      static_cast<std::uint32_t>(percent * width * plan_.options.spread_percent / 10'000);
  return {ipu, static_cast<std::uint32_t>((random >> 8U) % width), std::max(count, 1U)};
}

ContextId Lowering::program_context(ContextId parent, const char* type) {
  return contexts_.write({"poplar", "", parent, 0, {{"category", "program"}, {"type", type}}});
}

ProgramId Lowering::add_program(Program program) {
  const auto id = append<ProgramId>(plan_.programs, std::move(program));
  if (!open_.empty()) plan_.programs[open_.back().value].children.push_back(id);
  return id;
}

void Lowering::open(ProgramType type, const std::string& name, ContextId context,
                    std::uint32_t operand) {
  open_.push_back(
      add_program({.type = type, .name = name, .context = context, .operand = operand}));
}

UnloweredId Lowering::group(const std::string& name) {
  if (!groups_.contains(name)) groups_[name] = append<UnloweredId>(plan_.unlowered, {name, {}});
  return groups_[name];
}

PlacementId Lowering::place(const std::string& name, Placement placement,
                            const std::string& group_name) {
  placement.name = plan_.names.intern(name);
  if (placement.origin && group_name.empty()) {
    placement.group = *placement.origin;
  } else {
    placement.group =
        group(group_name.empty()
                  ? std::string(category_names.at(static_cast<std::size_t>(placement.category)))
                  : group_name);
  }
  return append<PlacementId>(plan_.placements, std::move(placement));
}

void Lowering::keep_apart(PlacementId a, PlacementId b) {
  plan_.placements[a.value].apart_from.push_back(b);
  plan_.placements[b.value].apart_from.push_back(a);
}

void Lowering::keep_apart(const std::vector<Tensor>& tensors) {
  for (std::size_t a = 0; a < tensors.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) keep_apart(tensors[a].placement, tensors[b].placement);
  }
}

void Lowering::use(const Tensor& tensor, ProgramId program) {
  if (!tensor.always_live) plan_.placements[tensor.placement.value].users.push_back(program);
}

Tensor Lowering::add_tensor(const std::string& name, const Shape& shape, TileSpan span,
                            ContextId parent, bool always_live, Bytes element_bytes) {
  Tensor tensor{name, shape, {}, span, always_live, element_bytes, name};
  const char* type = element_bytes == 2 ? "half" : "float";
  const Spread bytes = deal(tensor.bytes(), span, 8);
  const ContextId context = contexts_.write(
      {"poplar", name, parent, 0, {{"category", "var"}, {"shape", shape}, {"type", type}}});
  tensor.placement =
      place(name + "#", {.bytes = bytes,
                         .alignment = 8,
                         .origin = append<UnloweredId>(plan_.unlowered, {name, context})});
  tensor.span = bytes.span;
  return tensor;
}

ProgramId Lowering::execute(ComputeSet compute_set, ContextId parent) {
  const CodeletInfo& codelet = codelets.at(static_cast<std::size_t>(compute_set.codelet));
  compute_set.context =
      contexts_.write({"poplar", compute_set.name, parent, 0, {{"category", "computeSet"}}});
  place("__vertexState",
        {.category = Category::VertexState,
         .bytes = scaled(compute_set.vertices, codelet.state_bytes + codelet.edge_pointer_bytes)});
  const Spread control_code{compute_set.vertices.span, 24};
  const auto id = append<ComputeSetId>(plan_.compute_sets, std::move(compute_set));
  return add_program({.type = ProgramType::OnTileExecute,
                      .context = program_context(parent, "Execute"),
                      .control_code = control_code,
                      .operand = id.value});
}

PlacementId Lowering::exchange(ProgramType type, const std::string& name,
                               const std::string& program_name, const Tensor& from,
                               const Spread& received, ContextId parent) {
  const bool global = type == ProgramType::GlobalExchange;
  const std::vector<std::int64_t> by_tile = plan_.by_tile(received);
  const Bytes code_bytes = (48 + (received.each / 512 * 4)) * plan_.options.exchange_code_factor;
  const Spread code{received.span, code_bytes, 0, 4, hash(name)};
  const Spread cycles{received.span, (global ? 600 : 60) + (received.each / (global ? 1 : 4)), 0, 1,
                      hash(name)};
  const Transfer transfer{deal(std::reduce(by_tile.begin(), by_tile.end()), from.span, 4),
                          received,
                          code,
                          cycles,
                          "variable: " + from.name,
                          "message: " + name};
  const auto index = append<Id<Transfer>>(plan_.transfers, transfer).value;
  const ProgramId program = add_program({.type = type,
                                         .name = program_name,
                                         .context = program_context(parent, "Copy"),
                                         .control_code = {received.span, 4},
                                         .operand = index});
  use(from, program);
  const PlacementId buffer =
      place("message-" + name + "-",
            {.category = global ? Category::GlobalMessage : Category::Message,
             .bytes = received,
             .alignment = 8,
             .origin = plan_.placements[from.placement.value].origin,
             .users = {program}},
            "<message:" + from.name + ">");
  keep_apart(
      buffer,
      place(global ? ".text.supervisor.global_exchange_" : ".text.supervisor.internal_exchange_",
            {.category = global ? Category::GlobalExchangeCode : Category::ExchangeCode,
             .bytes = code}));
  return buffer;
}

void Lowering::run(const Kernel& kernel, const Tensor& output) {
  const ContextId call = contexts_.reserve();
  const TileSpan span = output.span;
  const Tensor& first = kernel.inputs.at(0);
  const std::optional<UnloweredId> first_origin = plan_.placements[first.placement.value].origin;
  const bool matrix = kernel.codelet == Codelet::Convolution;
  const std::string operation = fmt::format("{}/{}/", kernel.name, kernel.instance);
  const std::string step_name = operation + kernel.step_name;
  open(ProgramType::Sequence, kernel.name, program_context(call, "Sequence"));

  std::vector<PlacementId> temporaries;
  if (kernel.rearranging_tiles > 0) {
    const Spread bytes = deal(
        first.bytes(), {span.ipu, span.first, std::min(kernel.rearranging_tiles, span.count)}, 8);
    const ProgramId program = execute({.name = operation + "Transpose_#0/Acts",
                                       .codelet = Codelet::Transpose,
                                       .vertices = {bytes.span, workers, 0, 1},
                                       .cycles = {bytes.span, 40 + (bytes.each / 2)},
                                       .operands = {first.placement}},
                                      call);
    temporaries.push_back(place("arrange-" + kernel.name + "-",
                                {.category = Category::Rearrangement,
                                 .bytes = bytes,
                                 .alignment = 8,
                                 .origin = first_origin,
                                 .users = {program}},
                                "<rearrangement:" + first.name + ">"));
  }
  const Bytes input_bytes = std::min(first.bytes(), 4 * output.bytes()) / (matrix ? 1 : 4);
  const ProductPlan plan = plan_of(kernel, output, input_bytes / span.count, plan_.options);
  Spread received = deal((input_bytes + plan.passes - 1) / plan.passes, span, 8);
  received.noise = hash(kernel.name);
  const PlacementId message = exchange(ProgramType::DoExchange, kernel.name + "/ExchangePre",
                                       step_name + "/ExchangePre", first, received, call);
  plan_.transfers.back().cycles.each +=
      ((plan.passes - 1) * received.each / 4) + plan.further_exchange_cycles;
  temporaries.push_back(message);

  const Spread flops = scaled(deal(output.elements(), span, 1), kernel.flops_per_element);
  ComputeSet compute_set{.name = step_name,
                         .codelet = kernel.codelet,
                         .vertices = {span, matrix ? 1 : workers, 0, 1, hash(kernel.name)},
                         .cycles = {span, plan.compute_cycles, 0, 1, hash(kernel.name)},
                         .flops = flops,
                         .operands = {output.placement}};
  for (const Tensor& input : kernel.inputs) compute_set.operands.push_back(input.placement);
  ProgramId program = execute(compute_set, call);
  for (const Tensor& input : kernel.inputs) use(input, program);
  for (const PlacementId temporary : temporaries)
    plan_.placements[temporary.value].users.push_back(program);

  if (matrix) {
    const Shape in_a_pass = plan.passes == 1
                                ? output.shape
                                : Shape{(output.elements() + plan.passes - 1) / plan.passes};
    const Tensor partials = add_tensor(kernel.name + "/partials", in_a_pass, span, call, false,
                                       plan_.options.partial_bytes());
    plan_.placements[partials.placement.value].interleaved = true;
    keep_apart(partials.placement, message);
    use(partials, program);
    const Spread additions = deal(output.elements(), span, 1);
    program = execute({.name = operation + "matmulGrouped/Conv_1/Reduce0",
                       .codelet = Codelet::Reduce,
                       .vertices = {span, workers, 0, 1},
                       .cycles = {span, 60 + (additions.each / 4)},
                       .flops = additions,
                       .operands = {partials.placement, output.placement}},
                      call);
    use(partials, program);
  }
  use(output, program);
  close();
  write_inner_contexts(contexts_, call, kernel.name, plan_.options.extra_contexts,
                       hash(kernel.name));
  contexts_.write(
      call,
      {"poplibs",
       kernel.name,
       kernel.parent,
       0,
       {{"api", kernel.api},
        {"args", {{"in", {{"shape", nlohmann::json(first.shape).dump()}, {"type", "half"}}}}}}});
}

void Lowering::copy_between_ipus(const Tensor& from, const Tensor& to, ContextId parent,
                                 std::int64_t instance) {
  add_program({.type = ProgramType::Sync,
               .context = program_context(parent, "Sync"),
               .control_code = {to.span, 4}});
  const Spread received = plan_.placements[to.placement.value].bytes;
  const PlacementId buffer = exchange(
      ProgramType::GlobalExchange, to.name + "/GlobalExchange",
      fmt::format("ipucopy/{}/ipuCopy/GlobalPre/GlobalExchange", instance), from, received, parent);
  use(to, plan_.placements[buffer.value].users.front());
}

void Lowering::stream(const Tensor& tensor, OtherEnd other_end, bool outwards, ContextId parent) {
  const Spread bytes = plan_.placements[tensor.placement.value].bytes;
  // All tiles share one link to remote memory, whose rate differs from machine to machine.
  const auto remote_bytes_per_ten_cycles = static_cast<Bytes>(30 + (mix(plan_.options.seed) % 60));
  const Cycles cycles =
      other_end == OtherEnd::Host ? bytes.each : tensor.bytes() * 10 / remote_bytes_per_ten_cycles;
  Transfer transfer{.cycles = {bytes.span, 400 + cycles},
                    .source = tensor.name,
                    .streamed = tensor.placement,
                    .to_host = outwards,
                    .is_remote = other_end == OtherEnd::RemoteBuffer};
  (outwards ? transfer.sent : transfer.received) = bytes;
  const auto index = append<Id<Transfer>>(plan_.transfers, transfer).value;
  const ContextId context = program_context(parent, "StreamCopy");
  // As in real programs, the other tiles leave the syncs with the host, and join again after.
  const auto add_sync = [&](ProgramType type) {
    add_program(
        {.type = type, .context = context, .control_code = {bytes.span, 4}, .operand = index});
  };
  add_sync(ProgramType::Sans);
  for (const ProgramType type :
       {ProgramType::StreamCopyBegin, ProgramType::StreamCopyMid, ProgramType::StreamCopyEnd}) {
    use(tensor,
        add_program(
            {.type = type, .context = context, .control_code = {bytes.span, 4}, .operand = index}));
  }
  add_sync(ProgramType::SyncAns);
  keep_apart(tensor.placement,
             place(".text.supervisor.host_exchange_",
                   {.category = Category::HostExchangeCode, .bytes = {bytes.span, 128}}));
  place("multiple_headers_", {.category = Category::HostHeader, .bytes = {bytes.span, 16}});
}

void Lowering::call_random(IpuId ipu, ContextId parent) {
  const TileSpan all{ipu, 0, plan_.options.tiles_per_ipu};
  if (!random_functions_.contains(ipu)) {
    const std::string name = fmt::format("random/ipu{}", ipu.value);
    const std::vector<ProgramId> callers = std::exchange(open_, {});
    const ContextId call = contexts_.write({"poplibs", name, {}, 0, {{"api", "bernoulli"}}});
    open(ProgramType::Sequence, name, program_context(call, "Sequence"));
    random_functions_[ipu] = append<Id<Program>>(plan_.functions, open_.back()).value;
    const Tensor bits = add_tensor(name + "/bits", {all.count, 256}, all, call, false);
    use(bits, add_program({.type = ProgramType::WriteUndef}));
    use(bits, execute({.name = name + "/draw",
                       .codelet = Codelet::Random,
                       .vertices = {all, 1, 0, 1},
                       .cycles = {all, 420},
                       .operands = {bits.placement}},
                      call));
    open_ = callers;
  }
  add_program({.type = ProgramType::Call,
               .context = program_context(parent, "Call"),
               .control_code = {all, 8},
               .operand = random_functions_[ipu]});
}

void Lowering::add_runtime(IpuId ipu) {
  const TileSpan all{ipu, 0, plan_.options.tiles_per_ipu};
  const auto counters = static_cast<Bytes>(plan_.compute_sets.size() / plan_.options.ipus);
  place("__stack",
        {.category = Category::Stack, .bytes = {all, 2048, 0, 8, hash("stack")}, .alignment = 8});
  place("_commandPacketPayload", {.category = Category::HostMessage, .bytes = {all, 64}});
  place("programId0#", {.category = Category::ControlId, .bytes = {all, 4}, .alignment = 32});
  place("profileInfo",
        {.category = Category::Instrumentation, .bytes = {all, 8 * counters}, .alignment = 8});
  const ProgramId dump = execute({.name = "InstrumentationDumpStep",
                                  .codelet = Codelet::Slice,
                                  .vertices = {all, 1, 0, 1},
                                  .cycles = {all, 140}},
                                 {});
  place("instrumentationStreamBuffer", {.bytes = {all, 512}, .alignment = 8, .users = {dump}},
        "<anon>");
}

Plan Lowering::finish() {
  open(ProgramType::Sequence, "instrumentation", {});
  for (IpuId ipu; ipu.value < plan_.options.ipus; ++ipu.value) add_runtime(ipu);
  // The sizes of these depend on the tile, and are filled in when it is allocated.
  group("controlCode");
  group("vertexCode");
  assign_liveness(plan_);
  return std::move(plan_);
}

}  // namespace tilescope::sample
