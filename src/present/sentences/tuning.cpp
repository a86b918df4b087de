#include "present/sentences/tuning.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/ranges.hpp"
#include "present/quoting.hpp"
#include "present/sentences/what_if.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

std::string speed_figure(double samples_per_second) {
  return display_text(samples_per_second, Unit::Rate);
}

/// "12% faster than today"
std::string against_today(double speedup) {
  const double percent = std::round(std::abs(speedup - 1) * 100);
  if (percent == 0) return "as fast as today";
  return fmt::format("{:.0f}% {} than today", percent, speedup > 1 ? "faster" : "slower");
}

std::string recomputation_sentence(const TunableProgram& program, const TuningSettings& settings) {
  const std::uint32_t count = settings.recomputed_layers;
  if (count == 0)
    return settings.recomputes_stages ? "Recompute each stage, without checkpoints."
                                      : "Recompute nothing.";
  if (count >= program.model_layers())
    return "Recompute every layer, with a checkpoint after each.";
  const char* stages =
      settings.recomputes_stages && !program.today.recomputes_stages ? " each stage, and" : "";
  if (count == 1)
    return fmt::format("Recompute{} the first layer, with a checkpoint after it.", stages);
  return fmt::format("Recompute{} the first {} layers, with a checkpoint after each.", stages,
                     count);
}

std::string verdict_after_trials(const Tuning& tuning) {
  std::string text = "No trial both fits and ends well.";
  if (tuning.best) {
    text = fmt::format("The fastest that {} is {}. {}",
                       tuning.best->has_run ? "has run" : "is known to fit",
                       printable(tuning.best_path), speed_text(tuning.program, *tuning.best));
  }
  if (tuning.next)
    return text + fmt::format(" The next to try is {}.", settings_label(tuning.next->settings));
  return text + (tuning.best ? " No other settings are likely to beat it."
                             : " No other settings are likely to fit.");
}

}  // namespace

std::string split_label(const TuningSettings& settings) {
  return fmt::format("{}", fmt::join(settings.split, ","));
}

std::string settings_label(const TuningSettings& settings) {
  std::string text =
      fmt::format("micro batch {} × {}", settings.micro_batch_size, settings.accumulation);
  if (settings.recomputed_layers > 0) {
    text += fmt::format(", {} recomputed", format_count(settings.recomputed_layers, "layer"));
  } else if (settings.recomputes_stages) {
    text += ", stages recomputed";
  }
  if (settings.offloads_state) text += ", state offloaded";
  if (settings.split.size() > 1) text += ", split " + split_label(settings);
  if (settings.memory_proportion)
    text += fmt::format(", memory proportion {:g}", *settings.memory_proportion);
  return text;
}

std::string changes_text(const TunableProgram& program, const TuningSettings& settings) {
  const TuningSettings& today = program.today;
  std::vector<std::string> sentences;
  if (settings.micro_batch_size != today.micro_batch_size) {
    sentences.push_back(fmt::format(
        "Use a {} micro batch, {} in place of {}, with {} of them in a step.",
        settings.micro_batch_size < today.micro_batch_size ? "smaller" : "larger",
        settings.micro_batch_size, today.micro_batch_size, format_count(settings.accumulation)));
  }
  if (program.checkpointing_of(settings) != program.layers->checkpointing)
    sentences.push_back(recomputation_sentence(program, settings));
  if (settings.offloads_state != today.offloads_state)
    sentences.push_back(fmt::format("Keep the optimiser's state {} the chip.",
                                    settings.offloads_state ? "off" : "on"));
  if (settings.split != today.split)
    sentences.push_back(fmt::format("Split the layers {}.", fmt::join(settings.split, ", ")));
  if (settings.memory_proportion && settings.memory_proportion != today.memory_proportion)
    sentences.push_back(
        fmt::format("Set the memory proportion to {:g}.", *settings.memory_proportion));
  if (sentences.empty()) return "Keep today's settings.";
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string memory_text(const TunableProgram& program, const Candidate& candidate) {
  const std::string limit = format_bytes(program.limit);
  if (candidate.is_compiled)
    return fmt::format("It fits: the fullest tile has {} of {}.",
                       format_bytes(candidate.tile_bytes.value), limit);
  const char* verdict = candidate.may_fit() ? "It may fit" : "It is unlikely to fit";
  if (candidate.is_likely_to_fit()) verdict = "It is likely to fit";
  return fmt::format("{}: expect the fullest tile to need {}, of {}.", verdict,
                     bytes_range_text(candidate.tile_bytes), limit);
}

std::string speed_text(const TunableProgram& program, const Candidate& candidate) {
  const std::optional<Ranged<double>>& rate = candidate.samples_per_second;
  const std::optional<Ranged<double>>& speedup = candidate.speedup;
  if (!rate && !speedup)
    return "Its speed is not known, since the report has neither a run nor cycle estimates.";
  // A program that does not fit has no speed to compare with.
  const bool compares = speedup && program.fits && candidate.settings != program.today;
  const std::string comparison = compares ? ", " + against_today(speedup->value) : "";
  if (rate && candidate.has_run)
    return fmt::format("It does {} samples a second{}.", speed_figure(rate->value), comparison);
  if (rate) {
    return fmt::format("Expect about {} samples a second{}, with a range of {} to {}.",
                       speed_figure(rate->value), comparison, speed_figure(rate->low),
                       speed_figure(rate->high));
  }
  if (candidate.has_run) return fmt::format("It has {:.2f} times today's speed.", speedup->value);
  return fmt::format("Expect {:.2f} to {:.2f} times the speed of today's settings.", speedup->low,
                     speedup->high);
}

std::string outcome_text(const TuningTrial& trial) {
  if (trial.fits == false) return "does not fit";
  if (!trial.error.empty()) return "failed";
  return trial.samples_per_second || trial.speedup ? "ran" : "fits, no run";
}

const Candidate* recommended_in(const Tuning& tuning) {
  if (!tuning.trials.empty() && tuning.best) return &*tuning.best;
  if (tuning.candidates.empty() || !tuning.candidates.front().may_fit()) return nullptr;
  return tuning.candidates.data();
}

std::string tuning_verdict(const Tuning& tuning) {
  if (!tuning.trials.empty()) return verdict_after_trials(tuning);
  const Candidate* first = recommended_in(tuning);
  if (first == nullptr)
    return "No settings are likely to fit on these IPUs. Try more IPUs, or the other remedies of "
           "the insights.";
  if (first->is_compiled && tuning.next)
    return "No settings are safe and fast enough to advise over today's, but a trial might find "
           "some.";
  if (first->is_compiled) return "No settings are likely to beat today's.";
  return fmt::format("{} is {}. {}",
                     first->is_likely_to_fit()
                         ? "The best choice that is likely to fit"
                         : "No settings are likely to fit. The most promising that may",
                     settings_label(first->settings), speed_text(tuning.program, *first));
}

std::string tuning_basis_text(const Tuning& tuning) {
  const LayerCosts& layers = *tuning.program.layers;
  std::string text =
      "There is no run and there are no cycle estimates, so settings are ranked by the least loss "
      "that can be reasoned from each layer's memory.";
  if (layers.basis == LayerCosts::Basis::Estimated)
    text = "There is no run, so speeds are predicted from the compiler's estimates.";
  if (layers.timing)
    text = fmt::format("Speeds are predicted from {} cycles, and leave out waits for the host.",
                       to_string(*layers.timing));
  const auto learnt = std::ranges::count_if(tuning.trials, [](const TuningTrial& trial) {
    return trial.predicted && trial.fullest_tile_bytes;
  });
  if (learnt > 0)
    return text +
           fmt::format(" The predictions are corrected by {}.", format_count(learnt, "trial"));
  return text + " The ranges have been checked on generated reports only.";
}

std::string trials_command(const Tuning& tuning, const std::string& path) {
  const TunableProgram& program = tuning.program;
  std::string command =
      fmt::format("tilescope-cli tune {} --trials 4 -o trials", quoted_for_shell(path));
  const std::size_t stages = tuning.candidates.empty()
                                 ? program.today.split.size()
                                 : tuning.candidates.front().settings.split.size();
  if (stages != program.today.split.size()) command += fmt::format(" --ipus {}", stages);
  command += " -- python train.py --batch {micro_batch_size} --ga {accumulation}";
  if (program.layers->is_training) command += " --recompute {recompute}";
  if (program.layers->is_training && stages > 1)
    command += " --recompute-stages {recompute_stages}";
  if (program.state_bytes > 0) command += " --offload {offload}";
  if (stages > 1 || stages != program.today.split.size()) command += " --split {split}";
  return command;
}

}  // namespace tilescope
