#include <algorithm>

#include "sample/run_recorder.hpp"
#include "sample/writers.hpp"

namespace tilescope::sample {
namespace {

constexpr Cycles internal_sync_cycles = 60;
constexpr Cycles external_sync_cycles = 600;
constexpr Cycles rejoin_cycles = 8;

/// How long after the first a tile leaves a sync. On a Mk2 it rises and falls with each pair.
Cycles sync_delay(std::size_t tile) {
  constexpr std::size_t pairs_in_column = 46;
  const std::size_t pair = tile / 2 % pairs_in_column;
  return static_cast<Cycles>(std::min(pair, pairs_in_column - 1 - pair));
}

/// Runs the plan in bulk-synchronous fashion, on every replica, in the shape of a real run. Every
/// IPU takes part in the syncs around a stream copy or a global exchange, but only with the tiles
/// that it needs for that. The others wait in a SyncAns, which is recorded afterwards. One stage's
/// steps are recorded before the next one's, though they run together.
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
    end_run();
    recorder_.end_run("training step " + std::to_string(number));
  }

 private:
  /// For each IPU of a replica and each of its tiles: other than 0 if that takes part.
  using Participants = std::vector<Values>;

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

  [[nodiscard]] std::uint32_t all_ipus() const {
    return plan_.options.ipus * plan_.options.replicas;
  }
  [[nodiscard]] Cycles now() const { return latest_on(0, all_ipus()); }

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

  /// What a stage does in one round. In a pipeline its stream copies, which hold up every IPU, come
  /// before and after the work of all stages.
  struct Stage {
    std::vector<ProgramId> inputs;
    std::vector<ProgramId> work;
    std::vector<ProgramId> outputs;
    std::vector<ProgramId> handover;
  };

  /// Copies between IPUs cut the loop's body into stages.
  [[nodiscard]] std::vector<Stage> stages_of(const Program& repeat) const {
    std::vector<Stage> stages(1);
    for (const ProgramId leaf : leaves_of(repeat.children.front())) {
      const Program& program = plan_.programs[leaf.value];
      const bool computes =
          program.type == ProgramType::OnTileExecute || program.type == ProgramType::DoExchange;
      if (computes || plan_.options.ipus == 1) {
        stages.back().work.push_back(leaf);
      } else if (program.type == ProgramType::GlobalExchange) {
        stages.back().handover.push_back(leaf);
        stages.emplace_back();
      } else if (plan_.transfers[program.operand].to_host) {
        stages.back().outputs.push_back(leaf);
      } else {
        stages.back().inputs.push_back(leaf);
      }
    }
    return stages;
  }

  /// In each round, every stage works on its own micro-batch, and then all hand their results on.
  void run_pipeline(const Program& repeat) {
    const std::vector<Stage> stages = stages_of(repeat);
    for (std::size_t round = 0; round + 1 < repeat.operand + stages.size(); ++round) {
      for (const auto phase : {&Stage::inputs, &Stage::work, &Stage::outputs, &Stage::handover}) {
        for (std::size_t stage = 0; stage < stages.size() && stage <= round; ++stage) {
          if (round - stage >= repeat.operand) continue;
          for (const ProgramId leaf : stages[stage].*phase) execute(leaf);
        }
      }
    }
  }

  /// For each tile of the spread's IPU.
  [[nodiscard]] Values on_ipu(const Spread& spread) const {
    Values values(width_);
    for (std::uint32_t position = 0; position < spread.span.count; ++position) {
      const std::uint32_t tile = (spread.span.first + position) % width_;
      values[tile] = spread.at({(spread.span.ipu.value * width_) + tile}, width_);
    }
    return values;
  }

  void execute(ProgramId id) {
    progress_.throw_if_cancelled();
    const Program& program = plan_.programs[id.value];
    recorder_.note_program(id);
    switch (program.type) {
      case ProgramType::OnTileExecute:
        work("OnTileExecute", id, {plan_.compute_sets[program.operand].cycles});
        break;
      case ProgramType::DoExchange:
        recorder_.begin_step("Sync", std::nullopt, "Internal");
        for (const IpuId ipu : copies_of(program.control_code.span.ipu)) sync_tiles(ipu);
        work("DoExchange", id, {plan_.transfers[program.operand].cycles});
        break;
      case ProgramType::GlobalExchange:
        exchange_between_ipus(id, plan_.transfers[program.operand]);
        break;
      case ProgramType::Sans:
        // It takes no cycles, and a real run has no step for it.
        break;
      default:
        copy_stream(id, program.type, plan_.transfers[program.operand].cycles);
    }
  }

  /// An IPU that has none of `spreads` takes part with one tile.
  [[nodiscard]] Participants participants_in(const std::vector<Spread>& spreads) const {
    Values first_tile(width_);
    first_tile.front() = 1;
    Participants participants(plan_.options.ipus, first_tile);
    for (const Spread& spread : spreads) participants[spread.span.ipu.value] = on_ipu(spread);
    return participants;
  }

  void exchange_between_ipus(ProgramId id, const Transfer& transfer) {
    const Spread sending{transfer.sent.span, external_sync_cycles + transfer.sent.each};
    const Participants participants = participants_in({sending, transfer.cycles});
    finish_work();
    recorder_.begin_step("Sync", std::nullopt, "External");
    sync_ipus(participants, 0, external_sync_cycles);
    work("GlobalExchange", id, {sending, transfer.cycles});
    rejoin(participants, std::nullopt);
  }

  /// One of the programs from a stream copy's Begin to its SyncAns.
  void copy_stream(ProgramId id, ProgramType type, const Spread& copy) {
    const Participants participants = participants_in({copy});
    if (type == ProgramType::StreamCopyBegin) {
      finish_work();
      recorder_.begin_step("StreamCopyBegin", id, std::nullopt);
      const Cycles host_ready = host_delay_ > 0 ? now() + std::exchange(host_delay_, 0) : 0;
      sync_ipus(participants, host_ready, 4000);
    } else if (type == ProgramType::StreamCopyMid) {
      work("StreamCopyMid", id, {copy});
    } else if (type == ProgramType::StreamCopyEnd) {
      recorder_.begin_step("StreamCopyEnd", id, std::nullopt);
      sync_ipus(participants, 0, 200);
    } else {
      rejoin(participants, id);
    }
  }

  /// Gives each tile its own cycles. They are the same in every execution, as in a real trace.
  void vary(const Program& program, ProgramId id, Values& cycles) const {
    if (program.type == ProgramType::DoExchange) {
      // A real operand is scattered over far more tiles than receive it.
      Spread senders = plan_.transfers[program.operand].sent;
      senders.span.count = std::min(4 * senders.span.count, width_);
      const Values sent = on_ipu(senders);
      for (std::size_t tile = 0; tile < width_; ++tile) {
        if (sent[tile] > 0) cycles[tile] = std::max(cycles[tile], 30 + (sent[tile] / 16));
      }
    }
    for (std::size_t tile = 0; tile < width_; ++tile) {
      if (cycles[tile] == 0) continue;
      const auto choices = static_cast<std::uint64_t>(8 + (cycles[tile] / 8));
      cycles[tile] += static_cast<Cycles>(mix(mix(id.value) + tile) % choices);
    }
  }

  /// Replicas have different data, so each after the first takes up to a tenth longer in a step.
  void work(const char* type, ProgramId id, const std::vector<Spread>& spreads) {
    recorder_.begin_step(type, id, std::nullopt);
    std::map<IpuId, Values> by_ipu;
    for (const Spread& spread : spreads) {
      Values planned = on_ipu(spread);
      if (plan_.options.varied_cycles) vary(plan_.programs[id.value], id, planned);
      for (const IpuId ipu : copies_of(spread.span.ipu)) by_ipu[ipu] = planned;
    }
    for (auto& [ipu, cycles] : by_ipu) {
      const std::uint64_t replica = ipu.value / plan_.options.ipus;
      const auto percent =
          static_cast<Cycles>(replica == 0 ? 0 : mix(mix(id.value) + replica) % 11);
      for (Cycles& on_tile : cycles) on_tile += on_tile * percent / 100;
      recorder_.spend(ipu, cycles);
    }
  }

  /// The tiles with a value other than 0 spend the time until then in the step at hand.
  void wait_until(IpuId ipu, const Values& waiting, Cycles until) {
    Values cycles = recorder_.clocks(ipu);
    for (std::size_t tile = 0; tile < width_; ++tile)
      cycles[tile] = waiting[tile] == 0 ? 0 : until - cycles[tile];
    recorder_.spend(ipu, cycles);
  }

  void sync_tiles(IpuId ipu) {
    const Cycles until = latest_on(ipu.value, 1) + internal_sync_cycles;
    Values cycles = recorder_.clocks(ipu);
    for (std::size_t tile = 0; tile < width_; ++tile) {
      cycles[tile] = until - cycles[tile];
      if (plan_.options.varied_cycles) cycles[tile] += sync_delay(tile);
    }
    recorder_.spend(ipu, cycles);
  }

  /// An Internal sync on every IPU.
  void finish_work() {
    recorder_.begin_step("Sync", std::nullopt, "Internal");
    for (IpuId ipu; ipu.value < all_ipus(); ++ipu.value) sync_tiles(ipu);
  }

  /// In each replica, the participants wait for each other, and until `earliest`.
  void sync_ipus(const Participants& participants, Cycles earliest, Cycles cost) {
    const std::uint32_t count = plan_.options.ipus;
    for (std::uint32_t first = 0; first < all_ipus(); first += count) {
      const Cycles until = std::max(earliest, latest_on(first, count)) + cost;
      for (std::uint32_t ipu = 0; ipu < count; ++ipu)
        wait_until({first + ipu}, participants[ipu], until);
    }
  }

  /// The tiles that sat out wait for those that took part.
  void rejoin(const Participants& participants, std::optional<ProgramId> program) {
    bool has_begun = false;
    for (IpuId ipu; ipu.value < all_ipus(); ++ipu.value) {
      Values others = participants[ipu.value % plan_.options.ipus];
      for (Cycles& tile : others) tile = tile == 0 ? 1 : 0;
      if (std::ranges::max(others) == 0) continue;
      if (!std::exchange(has_begun, true)) recorder_.begin_step("SyncAns", program, std::nullopt);
      wait_until(ipu, others, latest_on(ipu.value, 1) + rejoin_cycles);
    }
  }

  /// All tiles of all replicas meet. A real run calls that an Internal sync.
  void end_run() {
    recorder_.begin_step("Sync", std::nullopt, "Internal");
    const Cycles until = now() + external_sync_cycles;
    for (IpuId ipu; ipu.value < all_ipus(); ++ipu.value) wait_until(ipu, Values(width_, 1), until);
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
