// Each layer's memory on each tile. A layer is taken to keep its mapping on any IPU.

#include <algorithm>
#include <cmath>

#include "analysis/attribution/roles.hpp"
#include "analysis/attribution/tensor_finder.hpp"
#include "analysis/liveness/liveness.hpp"
#include "analysis/memory/categories.hpp"
#include "analysis/pipeline/measures.hpp"
#include "core/parallel.hpp"
#include "core/ranges.hpp"
#include "model/liveness.hpp"

namespace tilescope {
namespace {

/// How the pieces of one entry are counted.
struct Booking {
  enum class Kind : std::uint8_t {
    /// It comes from today's split, or is another replica's.
    Nowhere,
    Shared,
    /// The profile names neither of these by layer.
    ProgramCode,
    VertexState,
    Resident,
    Transient
  };

  Kind kind = Kind::Nowhere;
  ChainPosition layer = 0;
  bool is_held = false;
  bool is_input = false;
  /// It is passed on from `layer` as far as this one.
  ChainPosition last_reader = 0;
  /// Its lifetime, in slots.
  std::vector<StepRange> slots;
};

/// A Booking as positions among a tile's sums, which is quicker for millions of pieces. What does
/// not apply to it has the position of a sum that is never read.
struct Postings {
  /// The sum for its kind, or for what its layer holds.
  std::uint32_t sum = 0;
  /// Among the changes in what is passed on, from one layer to the next.
  std::uint32_t passed_from = 0;
  std::uint32_t passed_to = 0;
  /// The first range of its lifetime.
  StepRange slots;
  bool has_more_slots = false;
};

/// Where the sums of the tile at one position on every IPU are, in one list.
struct SumPositions {
  static constexpr std::uint32_t unread = 0;
  static constexpr std::uint32_t input = 1;

  std::uint32_t ipus = 0;

  [[nodiscard]] static std::uint32_t shared(std::uint32_t ipu) { return 2 + (3 * ipu); }
  [[nodiscard]] static std::uint32_t program_code(std::uint32_t ipu) { return shared(ipu) + 1; }
  [[nodiscard]] static std::uint32_t vertex_state(std::uint32_t ipu) { return shared(ipu) + 2; }
  [[nodiscard]] std::uint32_t resident(ChainPosition layer) const {
    return shared(ipus) + (3 * layer);
  }
  [[nodiscard]] std::uint32_t held(ChainPosition layer) const { return resident(layer) + 1; }
  [[nodiscard]] std::uint32_t passed(ChainPosition layer) const { return resident(layer) + 2; }
};

class MemoryByLayer {
 public:
  MemoryByLayer(const PoplarReport& report, const LayerMap& map, const ChangedVariables& changed,
                LayerCosts& costs, const Progress& progress)
      : report_(report),
        progress_(progress),
        map_(map),
        changed_(changed),
        costs_(costs),
        target_(*report.target()),
        code_(report.tile_memory(progress)->code),
        totals_(*report.variable_totals(progress)),
        pieces_(report.variable_pieces(progress)->by_tile),
        liveness_(*report.liveness(progress)),
        contexts_(*report.debug_contexts(progress)),
        purposes_(entry_purposes(report, progress)),
        finder_(report, progress),
        positions_{target_.ipus_per_replica()} {
    const std::vector<ModelOperation>& list = map.operations->list;
    const auto turn = std::ranges::find_if(list, [](const ModelOperation& operation) {
      return operation.pass && is_backward(*operation.pass) && !operation.steps.empty();
    });
    if (turn != list.end()) first_backward_step_ = turn->steps.front();
  }

  void run() {
    bookings_.reserve(totals_.entries.size());
    for (EntryId id; id.value < totals_.entries.size(); ++id.value) bookings_.push_back(book(id));
    assign_slots();
    find_program_shares();
    postings_.reserve(bookings_.size());
    for (EntryId id; id.value < bookings_.size(); ++id.value) postings_.push_back(postings_of(id));
    const BytesByTile zeros(target_.tiles_per_ipu);
    costs_.shared = costs_.input = costs_.room_for_code = zeros;
    for (LayerCost& layer : costs_.layers)
      layer.resident = layer.held = layer.working = layer.passed = layer.code = zeros;
    std::vector<LiveBytes> meters(worker_count(),
                                  LiveBytes(static_cast<std::uint32_t>(slot_keys_.size())));
    // Neighbouring tiles' figures share a cache line, so one worker takes them together.
    constexpr std::size_t together = 32;
    for_each_in_parallel((zeros.size() + together - 1) / together, "Measuring layers", progress_,
                         [&](std::size_t worker, std::size_t part) {
                           const std::size_t end = std::min(zeros.size(), (part + 1) * together);
                           for (std::size_t tile = part * together; tile < end; ++tile)
                             count(tile, meters[worker]);
                         });
    if (!may_have_too_much_code()) {
      costs_.room_for_code = BytesByTile();
      for (LayerCost& layer : costs_.layers) layer.code = BytesByTile();
    }
  }

 private:
  [[nodiscard]] bool may_have_too_much_code() const {
    if (code_.empty() || target_.interleaved_offset.value_or(0) <= 0) return false;
    BytesByTile room = costs_.room_for_code;
    for (const LayerCost& layer : costs_.layers)
      std::ranges::transform(room, layer.code, room.begin(), std::minus());
    return std::ranges::min(room) < 0;
  }

  [[nodiscard]] std::span<const StepRange> lifetime_of(EntryId id) const {
    const auto changed = changed_.lifetimes.find(id);
    if (changed == changed_.lifetimes.end()) return liveness_.ranges(totals_[id].eq_class);
    return changed->second;
  }

  [[nodiscard]] bool is_always_live(EntryId id) const {
    if (!changed_.lifetimes.contains(id)) return liveness_.always_live(totals_[id].eq_class);
    return has(lifetime_of(id), StepRange{{0}, {liveness_.step_count()}});
  }

  [[nodiscard]] std::vector<OperationId> users_of(EntryId id) const {
    std::vector<OperationId> users;
    for (const ContextId tensor : finder_.tensors_of(id))
      std::ranges::copy(map_.operations->users_of(contexts_, tensor), std::back_inserter(users));
    return users;
  }

  [[nodiscard]] std::optional<ChainPosition> owner_of(EntryId id) const {
    if (const std::optional<ChainPosition> layer = map_.of(map_.operations->by_entry[id.value]))
      return layer;
    for (const OperationId user : users_of(id)) {
      if (const std::optional<ChainPosition> layer = map_.of(user)) return layer;
    }
    return std::nullopt;
  }

  [[nodiscard]] ChainPosition layer_at(StepId step) const {
    return map_.by_step[std::min<std::size_t>(step.value, map_.by_step.size() - 1)];
  }

  [[nodiscard]] bool is_needed_backward(EntryId id, const std::vector<OperationId>& users) const {
    return std::ranges::any_of(
               users,
               [&](OperationId user) {
                 return is_backward((*map_.operations)[user].pass.value_or(TrainingPass::Forward));
               }) ||
           std::ranges::any_of(finder_.tensors_of(id),
                               [&](ContextId tensor) { return finder_.is_stashed(tensor); });
  }

  [[nodiscard]] Booking book(EntryId id) const {
    const VariableTotals::Entry& entry = totals_[id];
    const MemoryUse use = (*purposes_)[id.value].use;
    const std::optional<OperationId> maker = map_.operations->by_entry[id.value];
    if (entry.ipu.value >= target_.ipus_per_replica() || use == MemoryUse::Stash) return {};
    if (is_always_live(id)) return book_always_live(id, use);
    const std::span<const StepRange> ranges = lifetime_of(id);
    const bool is_message = use == MemoryUse::Message || use == MemoryUse::Rearrangement;
    if (ranges.empty() || (maker && map_.is_copy[maker->value] && !is_message)) return {};
    Booking booking{Booking::Kind::Transient, layer_at(ranges.front().from)};
    if (use == MemoryUse::Input) return {.is_input = true};
    // A message has the context of the tensor that it carries, but belongs to the layer that reads
    // it.
    if (!is_message) booking.layer = owner_of(id).value_or(booking.layer);
    booking.is_held = std::ranges::any_of(ranges, [&](const StepRange& range) {
      return range.from <= first_backward_step_ && first_backward_step_ < range.to;
    });
    booking.last_reader = booking.layer;
    if (use != MemoryUse::Activation) return booking;
    // Whether it waits for the backward pass today depends on what is stashed or recomputed.
    const std::vector<OperationId> users = users_of(id);
    booking.is_held = booking.is_held || is_needed_backward(id, users);
    if (maker && (*map_.operations)[*maker].rerun == Rerun::AsCopy) {
      // A layer's result is counted where it is first made.
      if (std::ranges::any_of(users,
                              [&](OperationId user) { return map_.of(user) > booking.layer; }))
        booking.is_held = false;
      return booking;
    }
    if (ranges.size() == 1)
      booking.last_reader = std::max(booking.layer, layer_at({ranges.front().to.value - 1}));
    for (const OperationId user : users) {
      if ((*map_.operations)[user].pass != TrainingPass::Forward) continue;
      const ChainPosition reader =
          map_.is_copy[user.value] ? booking.layer + 1 : map_.of(user).value_or(0);
      booking.last_reader = std::max(booking.last_reader, reader);
    }
    // The next layer would hold it, if that were on this IPU.
    booking.is_held =
        booking.is_held || (first_backward_step_ && booking.last_reader > booking.layer);
    return booking;
  }

  [[nodiscard]] Booking book_always_live(EntryId id, MemoryUse use) const {
    const VariableTotals::Entry& entry = totals_[id];
    const std::string category = category_name(report_.categories(progress_), entry.category);
    if (use == MemoryUse::VertexState) return {Booking::Kind::VertexState};
    if (use == MemoryUse::Code && category != "vertexCode") return {Booking::Kind::ProgramCode};
    if (const std::optional<ChainPosition> layer = owner_of(id))
      return {Booking::Kind::Resident, *layer};
    // A tensor of no layer stays with the first layer of its IPU.
    const auto first = std::ranges::find(map_.ipus, entry.ipu);
    if (group_of(category) != CategoryGroup::Data || first == map_.ipus.end())
      return {Booking::Kind::Shared};
    return {Booking::Kind::Resident, static_cast<ChainPosition>(first - map_.ipus.begin())};
  }

  /// A slot is a step at which one of a layer's variables starts or ends. They are numbered layer
  /// by layer, so that one scan over a tile's slots finds the peak of each layer.
  void assign_slots() {
    const auto for_each_range = [&](const auto& visit) {
      for (EntryId id; id.value < bookings_.size(); ++id.value) {
        Booking& booking = bookings_[id.value];
        if (booking.kind != Booking::Kind::Transient) continue;
        const std::span<const StepRange> ranges = lifetime_of(id);
        // A function's variable serves each of its callers.
        for (const StepRange& range : ranges)
          visit(booking, ranges.size() == 1 ? booking.layer : layer_at(range.from), range);
      }
    };
    for_each_range([&](Booking&, ChainPosition layer, StepRange range) {
      slot_keys_.insert(slot_keys_.end(), {{layer, range.from}, {layer, range.to}});
    });
    std::ranges::sort(slot_keys_);
    slot_keys_.erase(std::ranges::unique(slot_keys_).begin(), slot_keys_.end());
    const auto slot = [&](ChainPosition layer, StepId step) {
      return StepId{static_cast<std::uint32_t>(
          std::ranges::lower_bound(slot_keys_, std::pair(layer, step)) - slot_keys_.begin())};
    };
    for_each_range([&](Booking& booking, ChainPosition layer, StepRange range) {
      booking.slots.push_back({slot(layer, range.from), slot(layer, range.to)});
    });
  }

  /// Each layer's share of its IPU's code and vertex state, by what its programs have on the
  /// device. What is left, as that of functions, is shared.
  void find_program_shares() {
    const Programs& programs = *report_.programs(progress_);
    const Steps& steps = *report_.steps(progress_);
    const ProgramCosts& sizes = *report_.program_costs(progress_);
    std::vector<int> visits(programs.programs.size());
    for (const Step& step : steps) ++visits[step.program.value];
    shares_.resize(costs_.layers.size());
    for (std::size_t step = 0; step < steps.size(); ++step) {
      const ProgramId program = steps[step].program;
      const std::optional<ChainPosition> layer = map_.of(map_.operations->by_step[step]);
      if (!layer || visits[program.value] > 1) continue;
      Bytes bytes =
          sizes.programs[program.value].control_code + sizes.programs[program.value].exchange_code;
      if (const ProgramCosts::OfComputeSet* set = sizes.find(programs[program].compute_set))
        bytes += set->vertex_state;
      shares_[*layer] += static_cast<double>(bytes);
    }
    std::vector<double> on_ipu(target_.ipus_per_replica());
    std::vector<double> of_layers(on_ipu.size());
    for (EntryId id; id.value < bookings_.size(); ++id.value) {
      const Booking::Kind kind = bookings_[id.value].kind;
      if (kind == Booking::Kind::ProgramCode || kind == Booking::Kind::VertexState)
        on_ipu[totals_[id].ipu.value] += static_cast<double>(totals_[id].size);
    }
    for (std::size_t layer = 0; layer < shares_.size(); ++layer)
      of_layers[map_.ipus[layer].value] += shares_[layer];
    for (std::size_t layer = 0; layer < shares_.size(); ++layer) {
      const std::uint32_t ipu = map_.ipus[layer].value;
      shares_[layer] /= std::max({on_ipu[ipu], of_layers[ipu], 1.0});
    }
  }

  [[nodiscard]] Postings postings_of(EntryId id) const {
    const Booking& booking = bookings_[id.value];
    const std::uint32_t ipu = totals_[id].ipu.value;
    switch (booking.kind) {
      case Booking::Kind::Nowhere:
        return {booking.is_input ? SumPositions::input : SumPositions::unread};
      case Booking::Kind::Shared:
        return {SumPositions::shared(ipu)};
      case Booking::Kind::ProgramCode:
        return {SumPositions::program_code(ipu)};
      case Booking::Kind::VertexState:
        return {SumPositions::vertex_state(ipu)};
      case Booking::Kind::Resident:
        return {positions_.resident(booking.layer)};
      default:
        break;
    }
    const auto last_layer = static_cast<ChainPosition>(costs_.layers.size() - 1);
    return {.sum = booking.is_held ? positions_.held(booking.layer) : SumPositions::unread,
            .passed_from = positions_.passed(booking.layer),
            .passed_to = positions_.passed(std::min(booking.last_reader, last_layer)),
            .slots = booking.slots.front(),
            .has_more_slots = booking.slots.size() > 1};
  }

  /// For the tile at this position on every IPU.
  void count(std::size_t tile, LiveBytes& meter) {
    std::vector<LayerCost>& layers = costs_.layers;
    std::vector<Bytes> sums(positions_.resident(static_cast<ChainPosition>(layers.size())));
    for (std::size_t ipu = 0; ipu < positions_.ipus; ++ipu) {
      pieces_[(ipu * target_.tiles_per_ipu) + tile].for_each([&](EntryId id, Bytes size) {
        const Postings& postings = postings_[id.value];
        if (!changed_.scales.empty())
          size = static_cast<Bytes>(static_cast<double>(size) * changed_.scales[id.value]);
        sums[postings.sum] += size;
        if (postings.passed_from == SumPositions::unread) return;
        sums[postings.passed_from] += size;
        sums[postings.passed_to] -= size;
        meter.add(postings.slots, size);
        if (postings.has_more_slots) [[unlikely]]
          meter.add(std::span(bookings_[id.value].slots).subspan(1), size);
      });
    }
    std::vector<Bytes> working(layers.size());
    meter.take_levels([&](StepId slot, Bytes live) {
      Bytes& peak = working[slot_keys_[slot.value].first];
      peak = std::max(peak, live);
    });
    std::vector<Bytes> shared(positions_.ipus);
    std::vector<Bytes> shared_code(positions_.ipus);
    const auto of_programs = [&](std::uint32_t ipu) {
      return sums[SumPositions::program_code(ipu)] + sums[SumPositions::vertex_state(ipu)];
    };
    for (std::uint32_t ipu = 0; ipu < positions_.ipus; ++ipu) {
      shared[ipu] = sums[SumPositions::shared(ipu)] + of_programs(ipu);
      if (!code_.empty())
        shared_code[ipu] = code_[(std::size_t{ipu} * target_.tiles_per_ipu) + tile];
    }
    Bytes passed = 0;
    for (ChainPosition layer = 0; layer < layers.size(); ++layer) {
      const std::uint32_t ipu = map_.ipus[layer].value;
      const auto share_of = [&](Bytes bytes) -> Bytes {
        return std::llround(shares_[layer] * static_cast<double>(bytes));
      };
      const Bytes own = share_of(of_programs(ipu));
      layers[layer].code[tile] = share_of(sums[SumPositions::program_code(ipu)]);
      shared_code[ipu] -= layers[layer].code[tile];
      shared[ipu] -= own;
      layers[layer].resident[tile] = sums[positions_.resident(layer)] + own;
      layers[layer].held[tile] = sums[positions_.held(layer)];
      layers[layer].working[tile] = working[layer];
      layers[layer].passed[tile] = passed += sums[positions_.passed(layer)];
    }
    costs_.input[tile] = sums[SumPositions::input];
    costs_.room_for_code[tile] =
        target_.interleaved_offset.value_or(0) - std::ranges::max(shared_code);
    costs_.shared[tile] = std::max<Bytes>(0, std::ranges::max(shared));
  }

  const PoplarReport& report_;
  const Progress& progress_;
  const LayerMap& map_;
  const ChangedVariables& changed_;
  LayerCosts& costs_;
  const Target& target_;
  const BytesByTile& code_;
  const VariableTotals& totals_;
  const std::vector<TilePieces>& pieces_;
  const Liveness& liveness_;
  const DebugContexts& contexts_;
  std::shared_ptr<const std::vector<Purpose>> purposes_;
  TensorFinder finder_;
  SumPositions positions_;
  std::optional<StepId> first_backward_step_;
  /// Each indexed by EntryId.
  std::vector<Booking> bookings_;
  std::vector<Postings> postings_;
  std::vector<std::pair<ChainPosition, StepId>> slot_keys_;
  /// By layer.
  std::vector<double> shares_;
};

}  // namespace

void measure_layer_memory(const PoplarReport& report, const LayerMap& map,
                          const ChangedVariables& changed, LayerCosts& costs,
                          const Progress& progress) {
  MemoryByLayer(report, map, changed, costs, progress).run();
}

}  // namespace tilescope
