#include <algorithm>

#include "sample/run_recorder.hpp"
#include "sample/writers.hpp"

namespace tilescope::sample {
namespace {

constexpr Cycles internal_sync_cycles = 60;
constexpr Cycles external_sync_cycles = 600;
constexpr Cycles sans_cycles = 6;

/// Runs the plan in bulk-synchronous fashion, on every replica.
class Simulator {
 public:
  Simulator(const Plan& plan, Database& database, const Progress& progress)
      : plan_(plan),
        progress_(progress),
        recorder_(plan.options, database),
        width_(plan.options.tiles_per_ipu) {}

  void run(std::uint32_t number) {
    recorder_.begin_run();
    // The host is slow to start a run, and slowest to start the first.
    host_delay_ = number == 0 ? 90'000'000 : 30'000'000;
    for (const ProgramId child : plan_.programs.front().children) {
      const Program& program = plan_.programs[child.value];
      if (program.type == ProgramType::Repeat) {
        run_pipeline(program);
      } else {
        for (const ProgramId leaf : leaves_of(child)) execute(leaf);
      }
    }
    sync_ipus(Among::AllReplicas);
    recorder_.end_run("training step " + std::to_string(number));
  }

 private:
  enum class Among : std::uint8_t { EachReplica, AllReplicas };

  /// The same IPU of each replica.
  [[nodiscard]] std::vector<IpuId> copies_of(IpuId ipu) const {
    std::vector<IpuId> copies;
    copies.reserve(plan_.options.replicas);
    for (std::uint32_t replica = 0; replica < plan_.options.replicas; ++replica)
      copies.push_back({(replica * plan_.options.ipus) + ipu.value});
    return copies;
  }

  /// The latest clock on IPUs [first, first + count).
  [[nodiscard]] Cycles latest_on(std::uint32_t first, std::uint32_t count) const {
    Cycles latest = 0;
    for (IpuId ipu{first}; ipu.value < first + count; ++ipu.value)
      latest = std::max(latest, std::ranges::max(recorder_.clocks(ipu)));
    return latest;
  }

  [[nodiscard]] Cycles now() const {
    return latest_on(0, plan_.options.ipus * plan_.options.replicas);
  }

  [[nodiscard]] std::vector<ProgramId> leaves_of(ProgramId id) const {
    const Program& program = plan_.programs[id.value];
    if (program.type == ProgramType::Call) return leaves_of(plan_.functions[program.operand]);
    std::vector<ProgramId> leaves;
    if (program.type != ProgramType::Sequence && program.type != ProgramType::WriteUndef &&
        program.type != ProgramType::Sync)
      leaves.push_back(id);
    for (const ProgramId child : program.children)
      std::ranges::copy(leaves_of(child), std::back_inserter(leaves));
    return leaves;
  }

  /// Copies between IPUs cut the loop's body into stages. In each round, every stage works on its
  /// own micro-batch, and then all hand their results on.
  void run_pipeline(const Program& repeat) {
    std::vector<std::vector<ProgramId>> stages(1);
    std::vector<ProgramId> handovers;
    for (const ProgramId leaf : leaves_of(repeat.children.front())) {
      if (plan_.programs[leaf.value].type == ProgramType::GlobalExchange) {
        handovers.push_back(leaf);
        stages.emplace_back();
      } else {
        stages.back().push_back(leaf);
      }
    }
    for (std::size_t round = 0; round + 1 < repeat.operand + stages.size(); ++round) {
      const auto active = [&](std::size_t stage) {
        return stage <= round && round - stage < repeat.operand;
      };
      for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        if (active(stage)) run_stage(stages[stage], stage);
      }
      for (std::size_t stage = 0; stage < handovers.size(); ++stage) {
        if (active(stage)) execute(handovers[stage]);
      }
    }
  }

  void run_stage(const std::vector<ProgramId>& leaves, std::size_t stage) {
    const std::vector<IpuId> ipus =
        copies_of(plan_.programs[leaves.front().value].control_code.span.ipu);
    Values starts;
    for (const IpuId ipu : ipus) starts.push_back(recorder_.clocks(ipu).front());
    for (const ProgramId leaf : leaves) execute(leaf);
    for (std::size_t replica = 0; replica < ipus.size(); ++replica)
      recorder_.add_block(ipus[replica], starts[replica], stage);
  }

  /// The part of a list for all of a replica's tiles that is on one IPU.
  [[nodiscard]] Values on_ipu(const Spread& spread) const {
    const Values all = plan_.by_tile(spread);
    const auto first = all.begin() + (std::ptrdiff_t{spread.span.ipu.value} * width_);
    return {first, first + width_};
  }

  void execute(ProgramId id) {
    progress_.throw_if_cancelled();
    const Program& program = plan_.programs[id.value];
    recorder_.note_program(id);
    switch (program.type) {
      case ProgramType::OnTileExecute:
        work("OnTileExecute", id, plan_.compute_sets[program.operand].cycles);
        break;
      case ProgramType::DoExchange:
        recorder_.begin_step("Sync", std::nullopt, "Internal");
        sync_tiles(program.control_code.span.ipu, Values(width_, 1), 0, internal_sync_cycles);
        work("DoExchange", id, plan_.transfers[program.operand].cycles);
        break;
      case ProgramType::GlobalExchange:
        sync_ipus(Among::EachReplica);
        work("GlobalExchange", id, plan_.transfers[program.operand].cycles);
        break;
      case ProgramType::StreamCopyMid:
        work("StreamCopyMid", id, plan_.transfers[program.operand].cycles);
        break;
      default:
        sync_around_stream(id);
    }
  }

  /// Only the tiles of a stream copy meet the host. The others sit that out, from a Sans to a
  /// SyncAns.
  void sync_around_stream(ProgramId id) {
    const Program& program = plan_.programs[id.value];
    const Spread& copy = plan_.transfers[program.operand].cycles;
    const Values streaming = on_ipu(copy);
    if (program.type == ProgramType::StreamCopyBegin) {
      recorder_.begin_step("StreamCopyBegin", id, std::nullopt);
      const Cycles host_ready = host_delay_ > 0 ? now() + std::exchange(host_delay_, 0) : 0;
      sync_tiles(copy.span.ipu, streaming, host_ready, 4000);
      return;
    }
    if (program.type == ProgramType::StreamCopyEnd) {
      recorder_.begin_step("StreamCopyEnd", id, std::nullopt);
      sync_tiles(copy.span.ipu, streaming, 0, 200);
      return;
    }
    Values others = streaming;
    for (Cycles& cycles : others) cycles = cycles == 0 ? sans_cycles : 0;
    if (std::ranges::max(others) == 0) return;
    if (program.type == ProgramType::SyncAns) {
      recorder_.begin_step("SyncAns", id, std::nullopt);
      sync_tiles(copy.span.ipu, others, 0, internal_sync_cycles);
      return;
    }
    recorder_.begin_step("Sans", id, std::nullopt);
    for (const IpuId ipu : copies_of(copy.span.ipu)) recorder_.spend(ipu, others);
  }

  /// Replicas have different data, so each after the first takes up to a tenth longer in a step.
  void work(const char* type, ProgramId id, const Spread& spread) {
    recorder_.begin_step(type, id, std::nullopt);
    const Values planned = on_ipu(spread);
    for (const IpuId ipu : copies_of(spread.span.ipu)) {
      const std::uint64_t replica = ipu.value / plan_.options.ipus;
      const auto percent =
          static_cast<Cycles>(replica == 0 ? 0 : mix(mix(id.value) + replica) % 11);
      Values cycles = planned;
      for (Cycles& on_tile : cycles) on_tile += on_tile * percent / 100;
      recorder_.spend(ipu, cycles);
    }
  }

  /// On each replica, the tiles with a value other than 0 wait for each other, and until
  /// `earliest`.
  void sync_tiles(IpuId planned_ipu, const Values& taking_part, Cycles earliest, Cycles cost) {
    for (const IpuId ipu : copies_of(planned_ipu)) {
      Values cycles = recorder_.clocks(ipu);
      Cycles last_arrival = earliest;
      for (std::size_t tile = 0; tile < width_; ++tile) {
        if (taking_part[tile] != 0) last_arrival = std::max(last_arrival, cycles[tile]);
      }
      for (std::size_t tile = 0; tile < width_; ++tile)
        cycles[tile] = taking_part[tile] == 0 ? 0 : last_arrival + cost - cycles[tile];
      recorder_.spend(ipu, cycles);
    }
  }

  void sync_ipus(Among among) {
    const std::uint32_t all = plan_.options.ipus * plan_.options.replicas;
    const std::uint32_t together = among == Among::AllReplicas ? all : plan_.options.ipus;
    recorder_.begin_step("Sync", std::nullopt, "External");
    for (std::uint32_t first = 0; first < all; first += together) {
      const Cycles until = latest_on(first, together) + external_sync_cycles;
      for (IpuId ipu{first}; ipu.value < first + together; ++ipu.value) {
        Values cycles = recorder_.clocks(ipu);
        for (Cycles& value : cycles) value = until - value;
        recorder_.spend(ipu, cycles);
      }
    }
  }

  const Plan& plan_;
  const Progress& progress_;
  RunRecorder recorder_;
  std::uint32_t width_;
  Cycles host_delay_ = 0;
};

}  // namespace

void write_execution(const Plan& plan, Database& database, const Progress& progress) {
  Simulator simulator(plan, database, progress);
  for (std::uint32_t run = 0; run < plan.options.runs; ++run) {
    progress.report("Making the sample's runs", run, plan.options.runs);
    simulator.run(run);
  }
}

}  // namespace tilescope::sample
