#include <algorithm>
#include <numeric>

#include "sample/writers.hpp"

namespace tilescope::sample {
namespace {

constexpr Cycles internal_sync_cycles = 60;
constexpr Cycles external_sync_cycles = 600;

/// Runs the plan in bulk-synchronous fashion, and writes each step as it happens.
class Simulator {
 public:
  Simulator(const Plan& plan, Database& database, const Progress& progress)
      : plan_(plan),
        database_(database),
        progress_(progress),
        width_(plan.options.tiles_per_ipu),
        clocks_(plan.options.ipus, Values(width_)) {}

  void run(std::uint32_t number) {
    const std::int64_t first_step = steps_;
    const std::int64_t first_program = programs_;
    const Cycles start = now();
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
    sync_all_ipus();
    const Cycles cycles = now() - start;
    database_.insert("runs", {number, start / 1850, cycles / 1850,
                              "training step " + std::to_string(number), programs_ - first_program,
                              steps_ - first_step, std::nullopt, std::nullopt, std::nullopt});
    database_.insert("execution_parameters", {"exchange.enablePrefetch", "true", true, number});
  }

 private:
  [[nodiscard]] Cycles now() const {
    Cycles latest = 0;
    for (const Values& ipu : clocks_) latest = std::max(latest, std::ranges::max(ipu));
    return latest;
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
    const IpuId ipu = plan_.programs[leaves.front().value].control_code.span.ipu;
    const Cycles from = clocks_[ipu.value].front();
    for (const ProgramId leaf : leaves) execute(leaf);
    for (std::uint32_t replica = 0; replica < plan_.options.replicas; ++replica) {
      database_.insert("blocks", {((replica * plan_.options.ipus) + ipu.value) * width_, from,
                                  clocks_[ipu.value].front(), stage, 0});
    }
  }

  void execute(ProgramId id) {
    progress_.throw_if_cancelled();
    const Program& program = plan_.programs[id.value];
    const IpuId ipu = program.control_code.span.ipu;
    database_.insert("program_trace", {programs_++, id});
    if (program.type == ProgramType::StreamCopyBegin ||
        program.type == ProgramType::StreamCopyEnd) {
      const bool begins = program.type == ProgramType::StreamCopyBegin;
      const Cycles ready = host_delay_ > 0 ? now() : std::ranges::max(clocks_[ipu.value]);
      begin_step(begins ? "StreamCopyBegin" : "StreamCopyEnd", id, std::nullopt);
      wait_until(ipu, ready + (begins ? 4000 + std::exchange(host_delay_, 0) : 200));
      return;
    }
    const char* type =
        program.type == ProgramType::OnTileExecute ? "OnTileExecute" : "StreamCopyMid";
    if (program.type == ProgramType::DoExchange) {
      type = "DoExchange";
      begin_step("Sync", std::nullopt, "Internal");
      wait_until(ipu, std::ranges::max(clocks_[ipu.value]) + internal_sync_cycles);
    } else if (program.type == ProgramType::GlobalExchange) {
      type = "GlobalExchange";
      sync_all_ipus();
    }
    const Values cycles = plan_.by_tile(program.type == ProgramType::OnTileExecute
                                            ? plan_.compute_sets[program.operand].cycles
                                            : plan_.transfers[program.operand].cycles);
    begin_step(type, id, std::nullopt);
    spend(ipu, std::span(cycles).subspan(std::size_t{ipu.value} * width_, width_));
  }

  void sync_all_ipus() {
    const Cycles until = now() + external_sync_cycles;
    begin_step("Sync", std::nullopt, "External");
    for (IpuId ipu; ipu.value < plan_.options.ipus; ++ipu.value) wait_until(ipu, until);
  }

  void begin_step(const char* type, std::optional<ProgramId> program,
                  std::optional<std::string_view> sync_type) {
    database_.insert("steps", {steps_++, type, program, sync_type, std::nullopt, std::nullopt,
                               std::nullopt, std::nullopt});
  }

  void wait_until(IpuId ipu, Cycles until) {
    Values cycles = clocks_[ipu.value];
    for (Cycles& value : cycles) value = until - value;
    spend(ipu, cycles);
  }

  void spend(IpuId ipu, std::span<const Cycles> cycles) {
    Values& clocks = clocks_[ipu.value];
    const Cycles base = std::ranges::min(clocks);
    Values starts;
    Values ends;
    for (std::size_t tile = 0; tile < width_; ++tile) {
      if (cycles[tile] > 0) starts.push_back(clocks[tile] - base);
      clocks[tile] += cycles[tile];
      if (cycles[tile] > 0) ends.push_back(clocks[tile] - base);
    }
    const Blob blob = run_lengths(cycles);
    const auto [list, added] = lists_.try_emplace(blob.bytes, lists_.size());
    if (added) database_.insert("cycles_by_tile", {list->second, blob});
    const auto mean = [](const Values& values) {
      return std::reduce(values.begin(), values.end()) / std::ssize(values);
    };
    const Cycles longest = std::ranges::max(cycles);
    const double busy_tiles = static_cast<double>(std::reduce(cycles.begin(), cycles.end())) /
                              static_cast<double>(longest);
    const auto [first_start, last_start] = std::ranges::minmax(starts);
    const auto [first_end, last_end] = std::ranges::minmax(ends);
    const auto [earliest, latest] = std::ranges::minmax(clocks);
    // Replicas run the same program, and here take exactly the same time.
    for (std::uint32_t replica = 0; replica < plan_.options.replicas; ++replica) {
      database_.insert(
          "steps_by_ipu",
          {steps_ - 1, (replica * plan_.options.ipus) + ipu.value, base, last_start, mean(starts),
           first_start, last_end, mean(ends), first_end, latest - base, mean(clocks) - base,
           earliest - base, longest, ends.size(), busy_tiles / static_cast<double>(ends.size()),
           std::nullopt, busy_tiles / width_, list->second});
    }
  }

  const Plan& plan_;
  Database& database_;
  const Progress& progress_;
  std::uint32_t width_;
  std::vector<Values> clocks_;
  std::map<std::string, std::size_t> lists_;
  std::int64_t steps_ = 0;
  std::int64_t programs_ = 0;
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
