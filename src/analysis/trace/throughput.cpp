#include "analysis/trace/throughput.hpp"

#include <algorithm>

#include "report/poplar/derived.hpp"

namespace tilescope {
std::optional<double> PeakRate::flops_per_second(double flops, Cycles cycles) const {
  if (!clock_hz || cycles <= 0) return std::nullopt;
  return flops * *clock_hz / static_cast<double>(cycles);
}

std::optional<double> PeakRate::share(double flops, Cycles cycles, std::size_t ipus) const {
  if (!fp16_flops_per_ipu_cycle || cycles <= 0 || ipus == 0) return std::nullopt;
  return flops /
         (*fp16_flops_per_ipu_cycle * static_cast<double>(ipus) * static_cast<double>(cycles));
}

PeakRate peak_rate_of(const PoplarReport& report, const Progress& progress) {
  PeakRate peak;
  if (const Trace* trace = report.trace(progress).get()) peak.clock_hz = trace->clock_hz;
  const Target* target = report.target().get();
  if (target != nullptr && target->fp16_flops_per_cycle)
    peak.fp16_flops_per_ipu_cycle =
        static_cast<double>(*target->fp16_flops_per_cycle * target->tiles_per_ipu);
  return peak;
}

std::shared_ptr<const std::vector<double>> program_flops(const PoplarReport& report,
                                                         const Progress& progress) {
  return derived(report, "flops", progress, [&](const PoplarReport& own, const Progress& shared) {
    const Part<ProgramCosts>& read = own.program_costs(shared);
    if (!read && read.absence().kind == Absence::Kind::Unreadable) read.require();
    const ProgramCosts* costs = read.get();
    if (costs == nullptr || std::ranges::none_of(costs->compute_sets, [](const auto& set) {
          return set.flops.has_value();
        })) {
      throw_not_captured({}, "The report has no FLOP estimates",
                         "Capture a profile with the engine option profiler.includeFlopEstimates "
                         "set to true.");
    }
    const Target& target = *own.target();
    const double described_replicas =
        static_cast<double>(target.described_ipus()) / target.ipus_per_replica();
    std::vector<double> flops;
    flops.reserve(costs->programs.size());
    for (const Program& program : own.programs(shared)->programs) {
      const ProgramCosts::OfComputeSet* set = costs->find(program.compute_set);
      flops.push_back(
          set != nullptr ? static_cast<double>(set->flops.value_or(0)) / described_replicas : 0);
    }
    return flops;
  });
}

Throughput throughput_of(const PoplarReport& report, std::span<const ExecutedId> steps,
                         Cycles device_cycles, const Progress& progress) {
  const auto flops = program_flops(report, progress);
  const Trace& trace = *report.trace(progress);
  const Target& target = *report.target();
  Throughput result;
  bool has_programs = false;
  for (const ExecutedId id : steps) {
    const Trace::Step& step = trace.steps[id.value];
    has_programs = has_programs || step.program;
    if (step.program && step.kind == StepKind::Compute)
      result.flops += (*flops)[step.program->value];
  }
  if (!has_programs) throw_not_captured({}, "These steps do not say which programs they ran");
  result.flops *= static_cast<double>(target.ipus) / target.ipus_per_replica();
  const PeakRate peak = peak_rate_of(report, progress);
  result.flops_per_second = peak.flops_per_second(result.flops, device_cycles);
  result.share_of_fp16_peak = peak.share(result.flops, device_cycles, target.ipus);
  return result;
}

std::uint32_t ipus_per_replica(const PoplarReport& report, const Trace& trace) {
  if (const Target* target = report.target().get(); target != nullptr && target->ipus == trace.ipus)
    return target->ipus_per_replica();
  return trace.replicas > 0 && trace.ipus % trace.replicas == 0 ? trace.ipus / trace.replicas
                                                                : trace.ipus;
}

}  // namespace tilescope
