// The search among splits, by dynamic programming from the last layer back. A stage's stash depends
// only on how many stages follow it, so one table serves every number of IPUs.

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "analysis/pipeline/split.hpp"
#include "analysis/pipeline/stage_memory.hpp"
#include "analysis/pipeline/variants.hpp"
#include "analysis/pipeline/watched_tiles.hpp"
#include "core/parallel.hpp"
#include "core/ranges.hpp"
#include "report/poplar/derived.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

constexpr double impossible = std::numeric_limits<double>::infinity();

/// What the search evens out.
double load_of(const LayerCosts& costs, const LayerCost& layer) {
  if (costs.basis != LayerCosts::Basis::MemoryOnly)
    return static_cast<double>(layer.cycles() - layer.remote_cycles);
  return static_cast<double>(std::reduce(layer.resident.begin(), layer.resident.end()) +
                             std::reduce(layer.held.begin(), layer.held.end()));
}

/// The layers that are divided among the IPUs. A last one that goes back onto the first IPU is not.
std::size_t layers_to_divide(const LayerCosts& costs, std::size_t ipus) {
  return costs.layers.size() - (costs.ends_on_first_ipu && ipus > 1 ? 1 : 0);
}

/// Whether so many IPUs could hold what the layers keep resident, which is far quicker to find than
/// a split.
bool have_room_for_resident(const LayerCosts& costs, std::uint32_t ipus) {
  BytesByTile room =
      each_of(costs.shared, [&](Bytes shared) { return (costs.budget - shared) * ipus; });
  for (const LayerCost& layer : costs.layers)
    std::ranges::transform(room, layer.resident, room.begin(), std::minus());
  return std::ranges::all_of(room, [](Bytes bytes) { return bytes >= 0; });
}

class SplitSearch {
 public:
  SplitSearch(const LayerCosts& costs, WatchedTiles& watched, std::size_t most_stages,
              Checkpointing checkpointing, const Progress& progress)
      : costs_(costs),
        watched_(watched),
        progress_(progress),
        most_stages_(most_stages),
        checkpointing_(checkpointing),
        count_(layers_to_divide(costs, most_stages)),
        room_(count_) {
    for (const LayerCost& layer : costs.layers) {
      sums_.push_back(sums_.back() + load_of(costs, layer));
      forward_sums_.push_back(forward_sums_.back() + static_cast<double>(layer.forward_cycles));
    }
  }

  std::optional<Split> fastest() {
    while (const std::optional<Split> split = fastest_on_watched_tiles()) {
      if (watched_.has_all()) return split;
      const BytesByTile headrooms = least_headrooms(*split);
      if (std::ranges::all_of(headrooms, [](Bytes bytes) { return bytes >= 0; })) return split;
      watched_.add_fullest(headrooms);
      narrow_rooms();
    }
    return std::nullopt;
  }

  std::optional<Split> fastest_on_watched_tiles() {
    // Long stages are the most work to try, and are seldom wanted. If a split fits within a cap,
    // then the best one does too.
    for (double cap = std::max(1.0, 2 * sums_.back() / static_cast<double>(most_stages_));;
         cap *= 2) {
      const Choices slowest =
          fill(cap, [](double load, double rest) { return std::max(load, rest); });
      const double least = slowest.front().back().value;
      if (least != impossible)
        return read(fill(least, [](double load, double rest) { return (load * load) + rest; }));
      if (cap >= sums_.back() + forward_sums_.back()) return std::nullopt;
    }
  }

  /// Of the numbers of stages above `too_few`. All tiles may need more.
  std::optional<std::uint32_t> fewest_on_watched_tiles(std::uint32_t too_few) {
    for (std::size_t layer = 0; layer < count_; ++layer) {
      if (room_for(layer, 1).empty()) return std::nullopt;
    }
    for_each_in_parallel(count_, "Planning", progress_,
                         [&](std::size_t, std::size_t first) { room_for(first, count_ - first); });
    // Whether the layers from each one on can be split into the number of stages at hand.
    std::vector<bool> possible(count_ + 1);
    possible.back() = true;
    for (std::size_t after = 0; after < std::min(count_, most_stages_); ++after) {
      progress_.report("Planning", after, count_);
      std::vector<bool> next(count_ + 1);
      for (std::size_t first = 0; first < count_; ++first) {
        const std::vector<std::size_t>& room = room_for(first, count_ - first);
        for (std::size_t last = 0; !next[first] && last < room.size() && room[last] >= after;
             ++last)
          next[first] = possible[first + last + 1] && !costs_.layers[first + last].is_tied_to_next;
      }
      if (next.front() && after >= too_few) return static_cast<std::uint32_t>(after + 1);
      possible = std::move(next);
    }
    return std::nullopt;
  }

 private:
  struct Choice {
    double value = impossible;
    std::uint32_t layers = 0;
  };
  /// By the first layer, and then by the number of stages.
  using Choices = std::vector<std::vector<Choice>>;

  struct Room {
    /// For each length of stage that fits: the most stages that may follow it.
    std::vector<std::size_t> stages_after;
    std::size_t tried_length = 0;
  };

  /// Whether the last layer is a further stage on the first IPU.
  [[nodiscard]] bool has_tail() const { return count_ < costs_.layers.size(); }

  /// That of the IPU with the layers [first, end).
  [[nodiscard]] double load_between(std::size_t first, std::size_t end) const {
    const double recomputed =
        forward_sums_[end_of_recomputed(costs_, checkpointing_, first, end)] - forward_sums_[first];
    const double tail = first == 0 ? sums_.back() - sums_[count_] : 0;
    return sums_[end] - sums_[first] + recomputed + tail;
  }

  /// That of an IPU whose stage starts with the layer `first`, and has no layer yet.
  [[nodiscard]] StageMemory begin_ipu(const LayerCosts& memory_costs, std::size_t first) const {
    StageMemory memory(memory_costs, checkpointing_);
    if (first == 0 && has_tail()) {
      memory.begin_stage(count_);
      memory.add_layer();
      memory.end_stage(0);
    }
    memory.begin_stage(first);
    return memory;
  }

  /// For each of all tiles: the least on any IPU.
  [[nodiscard]] BytesByTile least_headrooms(const Split& split) const {
    BytesByTile least(costs_.shared.size(), costs_.budget);
    auto stages_after = std::ssize(split);
    for (std::size_t first = 0, stage = 0; first < count_; first += split[stage++]) {
      StageMemory memory = begin_ipu(costs_, first);
      for (std::uint32_t layer = 0; layer < split[stage]; ++layer) memory.add_layer();
      memory.lower_to_headrooms(--stages_after, least);
    }
    return least;
  }

  /// Lowers each figure of a Room to what the tiles of `memory_costs` allow, and drops those of the
  /// stages that do not fit.
  void limit_room(const LayerCosts& memory_costs, std::size_t first,
                  std::vector<std::size_t>& stages_after) const {
    progress_.throw_if_cancelled();
    if (!costs_.has_memory() || stages_after.empty()) return;
    StageMemory memory = begin_ipu(memory_costs, first);
    const std::size_t tail = has_tail() ? 1 : 0;
    std::size_t most = most_stages_;
    for (std::size_t layer = 0; layer < stages_after.size(); ++layer) {
      memory.add_layer();
      const std::optional<std::size_t> after =
          memory.most_stages_after(std::min(most, stages_after[layer]) + tail);
      if (!after || *after < tail) {
        stages_after.resize(layer);
        return;
      }
      stages_after[layer] = most = *after - tail;
    }
  }

  const std::vector<std::size_t>& room_for(std::size_t first, std::size_t length) {
    Room& room = room_[first];
    if (length <= room.tried_length || room.stages_after.size() < room.tried_length)
      return room.stages_after;
    room = {std::vector(length, most_stages_ - 1), length};
    limit_room(watched_.memory(), first, room.stages_after);
    return room.stages_after;
  }

  /// For when tiles have been added to those that are watched.
  void narrow_rooms() {
    for_each_in_parallel(count_, "Planning", progress_, [&](std::size_t, std::size_t first) {
      limit_room(watched_.memory_of_latest(), first, room_[first].stages_after);
    });
  }

  /// For each first layer: the most layers that fit, with a load within `cap`. It is 0 where no
  /// stage can start, because those before it cannot reach that far. Trying a stage is most of the
  /// work.
  std::vector<std::size_t> find_rooms(double cap) {
    std::vector<std::size_t> lengths(count_);
    std::size_t tried = 0;
    std::size_t last_start = 0;
    for (std::size_t stage = 0; stage < most_stages_; ++stage) {
      // A few layers more than are needed give the other cores something to do.
      const std::size_t end = std::min(std::max(last_start + 1, tried + count_ / 16), count_);
      for_each_in_parallel(end - tried, "Planning", progress_, [&](std::size_t, std::size_t index) {
        const std::size_t first = tried + index;
        std::size_t& length = lengths[first];
        while (first + length < count_ && sums_[first + length + 1] - sums_[first] <= cap) ++length;
        length = std::min(length, room_for(first, length).size());
      });
      for (; tried < end; ++tried) last_start = std::max(last_start, tried + lengths[tried]);
    }
    return lengths;
  }

  /// With no stage above `cap`. `combine` gives the value of a stage and of those after it.
  template <typename Combine>
  Choices fill(double cap, const Combine& combine) {
    Choices table(count_ + 1, std::vector<Choice>(most_stages_ + 1));
    table.back().front().value = 0;
    // By the first layer: no choice with fewer stages is possible.
    std::vector<std::size_t> fewest_stages(count_ + 1, most_stages_);
    fewest_stages.back() = 0;
    const std::vector<std::size_t> lengths = find_rooms(cap);
    for (std::size_t first = count_; first-- > 0;) {
      const std::vector<std::size_t>& room = room_[first].stages_after;
      for (std::size_t layers = 1; layers <= lengths[first]; ++layers) {
        const std::size_t end = first + layers;
        const double load = load_between(first, end);
        if (load > cap || costs_.layers[end - 1].is_tied_to_next) continue;
        const std::span<const Choice> of_rest = table[end];
        const std::span<Choice> choices = table[first];
        for (std::size_t after = fewest_stages[end]; after <= room[layers - 1]; ++after) {
          const double value = combine(load, of_rest[after].value);
          if (Choice& choice = choices[after + 1]; value < choice.value)
            choice = {value, static_cast<std::uint32_t>(layers)};
        }
        if (fewest_stages[end] <= room[layers - 1])
          fewest_stages[first] = std::min(fewest_stages[first], fewest_stages[end] + 1);
      }
    }
    return table;
  }

  [[nodiscard]] Split read(const Choices& table) const {
    Split split;
    for (std::size_t first = 0, stages = most_stages_; stages > 0; --stages) {
      split.push_back(table[first][stages].layers);
      first += split.back();
    }
    if (has_tail()) split.push_back(1);
    return split;
  }

  const LayerCosts& costs_;
  WatchedTiles& watched_;
  const Progress& progress_;
  std::size_t most_stages_;
  Checkpointing checkpointing_;
  std::size_t count_;
  /// Of the loads before each layer, and of all.
  std::vector<double> sums_{0};
  std::vector<double> forward_sums_{0};
  /// By the stage's first layer.
  std::vector<Room> room_;
};

SplitPrediction as_reported(const LayerCosts& costs) {
  SplitPrediction current = predict_split(costs, costs.current, costs.checkpointing);
  current.fits = costs.fits_today;
  for (std::size_t stage = 0; stage < costs.current_peaks.size(); ++stage) {
    current.stages[stage].peak_tile_bytes = costs.current_peaks[stage];
    current.stages[stage].headroom_bytes = costs.current_headrooms[stage];
  }
  return current;
}

}  // namespace

std::vector<Recomputing> ways_to_recompute(const LayerCosts& costs, std::uint32_t ipus) {
  if (!costs.is_training || ipus < 2 || costs.checkpointing.way == Recomputing::Unknown)
    return {costs.checkpointing.way};
  std::vector<Recomputing> ways{Recomputing::Off, Recomputing::Stages};
  if (costs.framework != Framework::PopXl) ways.push_back(Recomputing::Layers);
  // Only PopTorch recomputes in a pipeline without being told (Compiler.cpp).
  const bool starts_to = costs.framework == Framework::PopTorch && costs.current.size() == 1 &&
                         costs.checkpointing.way == Recomputing::Off;
  const Recomputing first = starts_to ? Recomputing::Stages : costs.checkpointing.way;
  std::ranges::stable_partition(ways, [first](Recomputing way) { return way == first; });
  return ways;
}

Split even_split(const LayerCosts& costs, std::uint32_t ipus) {
  const std::size_t layers = layers_to_divide(costs, ipus);
  Split split(ipus);
  for (std::size_t layer = 0; layer < layers; ++layer) ++split[layer * ipus / layers];
  if (layers < costs.layers.size()) split.push_back(1);
  return split;
}

std::optional<Split> fastest_split(const LayerCosts& costs, std::uint32_t ipus,
                                   Checkpointing checkpointing, const Progress& progress) {
  if (ipus == 0 || ipus > layers_to_divide(costs, ipus) || !have_room_for_resident(costs, ipus))
    return std::nullopt;
  WatchedTiles watched(costs);
  return SplitSearch(costs, watched, ipus, checkpointing, progress).fastest();
}

std::optional<std::uint32_t> fewest_ipus(const LayerCosts& costs, const Progress& progress) {
  if (fastest_split(costs, 1, costs.checkpointing, progress)) return 1;
  std::optional<std::uint32_t> fewest;
  WatchedTiles watched(costs);
  for (const Recomputing way : ways_to_recompute(costs, 2)) {
    // What fits without recomputation fits with it too.
    if (way == Recomputing::Off && costs.is_training) continue;
    const std::size_t most = fewest ? *fewest - 1 : costs.layers.size();
    if (most < 2 || !have_room_for_resident(costs, static_cast<std::uint32_t>(most))) break;
    const auto search = [&](std::size_t stages) {
      return SplitSearch(costs, watched, stages, costs.in_way(way), progress);
    };
    std::optional<std::uint32_t> ipus = search(most).fewest_on_watched_tiles(1);
    while (ipus && !search(*ipus).fastest()) ipus = search(most).fewest_on_watched_tiles(*ipus);
    if (ipus) fewest = ipus;
  }
  return fewest;
}

SplitPrediction SplitPlan::predict(const Split& split) const {
  const Recomputing way = best ? best->checkpointing.way : ways_to_recompute(*costs, ipus).front();
  return predict_split(*costs, split, costs->in_way(way));
}

std::optional<Cycles> SplitPlan::gain_cycles() const {
  if (!best || !best->device_cycles || !current.device_cycles) return std::nullopt;
  return *current.device_cycles - *best->device_cycles;
}

std::optional<Ranged<Cycles>> SplitPlan::cycles_of(const SplitPrediction& prediction) const {
  if (!prediction.device_cycles || !current.device_cycles) return std::nullopt;
  const Cycles cycles = *prediction.device_cycles;
  if (prediction.is_like(current)) return Ranged<Cycles>{cycles, cycles, cycles};
  return range_of_cycles(*costs, current, *costs, prediction);
}

std::optional<Ranged<Bytes>> SplitPlan::peak_of(const SplitPrediction& prediction) const {
  const std::optional<Bytes> peak = prediction.peak_tile_bytes();
  if (!peak) return std::nullopt;
  if (prediction.is_like(current)) return Ranged<Bytes>{*peak, *peak, *peak};
  return range_of_bytes(current.peak_tile_bytes().value_or(*peak), *peak);
}

SplitPlan plan_split(std::shared_ptr<const LayerCosts> costs, std::optional<std::uint32_t> ipus,
                     const Progress& progress) {
  const LayerCosts& model = *costs;
  SplitPlan plan{.costs = std::move(costs), .current = as_reported(model)};
  plan.ipus = ipus.value_or(plan.current.ipus());
  if (const std::size_t layers = layers_to_divide(model, plan.ipus);
      plan.ipus == 0 || plan.ipus > layers) {
    throw std::invalid_argument("Each IPU needs a layer, and the model has " +
                                format_count(static_cast<std::int64_t>(layers), "layer") +
                                " to divide.");
  }
  const std::vector<Recomputing> ways = ways_to_recompute(model, plan.ipus);
  for (const Recomputing way : ways) {
    const std::optional<Split> fastest =
        fastest_split(model, plan.ipus, model.in_way(way), progress);
    if (!fastest) continue;
    SplitPrediction prediction = predict_split(model, *fastest, model.in_way(way));
    if (!plan.best || prediction.device_cycles < plan.best->device_cycles)
      plan.best = std::move(prediction);
    if (way == ways.front()) break;
  }

  // Filling and draining can leave a split with a faster slowest stage no better than today's.
  const bool is_rival = model.fits_today && plan.ipus == plan.current.ipus();
  const bool gains_little = plan.best && plan.gain_cycles() &&
                            ratio(plan.current.device_cycles.value_or(0),
                                  plan.best->device_cycles.value_or(0)) < least_worthwhile_speedup;
  plan.current_is_best =
      is_rival && (!plan.best || plan.best->split() == model.current || gains_little);
  if (plan.current_is_best) plan.best = plan.current;
  if (!plan.best) {
    plan.fewest_ipus = fewest_ipus(model, progress);
    return plan;
  }
  for (const Recomputing way : ways) {
    if (way != plan.best->checkpointing.way)
      plan.alternatives.push_back(predict_split(model, plan.best->split(), model.in_way(way)));
  }
  return plan;
}

SplitPlan plan_split(const PoplarReport& report, const std::string& pattern,
                     std::optional<std::uint32_t> ipus, const Progress& progress) {
  const std::shared_ptr<const LayerCosts> costs = layer_costs(report, pattern, progress);
  const std::string name =
      fmt::format("plan for {} {}", ipus ? std::to_string(*ipus) : "today", pattern);
  // The costs have an entry of their own.
  SplitPlan plan =
      *indexed(report, name, progress, [&](const PoplarReport&, const Progress& shared) {
        SplitPlan made = plan_split(costs, ipus, shared);
        made.costs.reset();
        return made;
      });
  plan.costs = costs;
  return plan;
}

}  // namespace tilescope
