#pragma once

#include <memory>
#include <typeindex>

#include "tilescope/core/part.hpp"
#include "tilescope/model/companions.hpp"
#include "tilescope/model/compilation.hpp"
#include "tilescope/model/debug_contexts.hpp"
#include "tilescope/model/diagnosis.hpp"
#include "tilescope/model/layer_log.hpp"
#include "tilescope/model/liveness.hpp"
#include "tilescope/model/memory.hpp"
#include "tilescope/model/program_details.hpp"
#include "tilescope/model/programs.hpp"
#include "tilescope/model/target.hpp"
#include "tilescope/model/trace.hpp"
#include "tilescope/model/variables.hpp"
#include "tilescope/report/discovery.hpp"

namespace tilescope {

struct FileState {
  enum class Status : std::uint8_t { Present, Partial, Unreadable, Absent };

  Status status = Status::Present;
  /// What is wrong with it, or how to capture it.
  std::string note;
};

/// "present", "partial", "unreadable" or "absent".
std::string_view to_string(FileState::Status status);

/// One report, whatever files it has. Safe to use from several threads.
///
/// A function that takes a Progress may read files, and throws Cancelled when asked to stop.
/// A load that other threads wait for is finished first.
/// Bad or missing data does not throw: the Part is absent, with the reason. Parts returned by
/// reference load once and live as long as the Report.
class Report {
 public:
  /// Reads only the profile's header and target. Nothing is ever written to a report's folder.
  explicit Report(ReportFiles files, const Progress& progress = {});
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;
  ~Report();

  [[nodiscard]] const ReportFiles& files() const;
  /// As far as is known without reading a large file whole.
  [[nodiscard]] FileState file_state(FileKind kind, const Progress& progress = {}) const;
  /// The files that the parts loaded so far came from.
  [[nodiscard]] std::vector<Location> files_read() const;
  /// What is doubtful about the parts loaded so far.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Absent when the report has no readable profile.
  [[nodiscard]] const Part<Provenance>& provenance() const;
  [[nodiscard]] bool synthetic() const;
  [[nodiscard]] const Part<Target>& target() const;

  const Part<GraphCounts>& graph_counts(const Progress& progress = {}) const;
  const Part<std::vector<Option>>& engine_options(const Progress& progress = {}) const;
  const Part<std::vector<Option>>& target_options(const Progress& progress = {}) const;
  const Part<std::vector<CompilerPhase>>& compiler_phases(const Progress& progress = {}) const;
  /// Reads debug.cbor only as far as it must, and only the start of a remote one.
  const Part<Framework>& framework(const Progress& progress = {}) const;
  const Part<ValueTree>& framework_info(const Progress& progress = {}) const;
  const Part<ValueTree>& app_info(const Progress& progress = {}) const;

  const Part<TileMemory>& tile_memory(const Progress& progress = {}) const;
  const Part<std::vector<CategoryMemory>>& category_memory(const Progress& progress = {}) const;
  /// Each has the same rows, in the same order, for every scope.
  [[nodiscard]] Part<std::vector<VertexMemory>> compute_set_memory(
      Scope scope, const Progress& progress = {}) const;
  [[nodiscard]] Part<std::vector<VertexMemory>> vertex_type_memory(
      Scope scope, const Progress& progress = {}) const;
  [[nodiscard]] Part<std::vector<ExchangeMemory>> exchange_memory(
      Scope scope, const Progress& progress = {}) const;

  const Part<Categories>& categories(const Progress& progress = {}) const;
  /// Reads that tile's variables and no others, unless the file's order makes a scan necessary.
  [[nodiscard]] Part<TileVariables> tile_variables(TileId tile,
                                                   const Progress& progress = {}) const;
  /// Costs a pass over all lowered variables.
  const Part<VariableTotals>& variable_totals(const Progress& progress = {}) const;
  const Part<VariableNames>& variable_names(const Progress& progress = {}) const;
  /// Another such pass, which keeps nothing. `visit` gets the variables of each tile that has any,
  /// or with `only` those of these names. It is called on several threads. If the file turns out
  /// not to
  /// be in order of tile, `restart` is called and the visits begin again. Throws Unavailable.
  void visit_tiles(const std::vector<NameId>* only, const TileVisitor& visit,
                   const std::function<void()>& restart, const Progress& progress = {}) const;
  const Part<std::vector<UnloweredVariable>>& unlowered_variables(
      const Progress& progress = {}) const;
  /// In the order of `ids`, which are distinct.
  [[nodiscard]] Part<std::vector<BytesByTile>> unlowered_by_tile(
      std::span<const UnloweredId> ids, const Progress& progress = {}) const;
  /// Coarser than lowered variables, but there even when those were not captured.
  [[nodiscard]] Part<std::vector<GroupedBytes>> grouped_bytes(Scope scope,
                                                              const Progress& progress = {}) const;

  const Part<Liveness>& liveness(const Progress& progress = {}) const;
  /// The part of liveness that is quick to look up for a few classes.
  [[nodiscard]] Part<AlwaysLive> always_live(std::span<const EqClassId> classes,
                                             const Progress& progress = {}) const;
  /// The compiler's own not-always-live bytes by step, for an IPU or (with none) the device.
  [[nodiscard]] Part<std::vector<Bytes>> stored_liveness(std::optional<IpuId> ipu,
                                                         const Progress& progress = {}) const;

  const Part<Programs>& programs(const Progress& progress = {}) const;
  const Part<Steps>& steps(const Progress& progress = {}) const;
  [[nodiscard]] Part<ProgramDetails> program_details(ProgramId id,
                                                     const Progress& progress = {}) const;
  const Part<ProgramCosts>& program_costs(const Progress& progress = {}) const;
  const Part<std::vector<ComputeSetOperands>>& compute_set_operands(
      const Progress& progress = {}) const;

  /// From a JSON trace if the report has one, or else from the profile.
  const Part<Trace>& trace(const Progress& progress = {}) const;

  /// Reads all of debug.cbor. Absent when that file belongs to another compilation.
  const Part<DebugContexts>& debug_contexts(const Progress& progress = {}) const;
  [[nodiscard]] Part<ValueTree> context_details(const DebugContext& context) const;
  [[nodiscard]] Part<ContextFlow> context_flow(const DebugContext& context) const;
  const Part<VariableContexts>& variable_contexts(const Progress& progress = {}) const;

  const Part<SerializedGraph>& serialized_graph(const Progress& progress = {}) const;
  const Part<TensorMap>& tensor_map(const Progress& progress = {}) const;
  const Part<ArchiveIndex>& archive(const Progress& progress = {}) const;
  [[nodiscard]] Part<TileImage> tile_image(TileId tile, const Progress& progress = {}) const;

  /// Only a SigmaStar report has these three.
  const Part<LayerLog>& layer_log(const Progress& progress = {}) const;
  /// Indexed by LayerId. Empty for the layers of a core that ran another number than the model has.
  const Part<std::vector<std::string>>& layer_types(const Progress& progress = {}) const;
  /// This log's model comes first, where a printout names it.
  const Part<std::vector<ModelPrintout>>& printouts(const Progress& progress = {}) const;

  /// Tests the profile against every known relation of its format. Reads everything.
  [[nodiscard]] Part<Diagnosis> diagnose(const Progress& progress = {}) const;

  /// The `T` called `key` that follows from this report, which `make` computes when it is first
  /// asked for. Throws Unavailable if that did. `make` may take a Progress, which then stands for
  /// everyone who waits for the result.
  template <typename T, typename Make>
  [[nodiscard]] std::shared_ptr<const T> derived(const std::string& key, const Progress& progress,
                                                 const Make& make) const {
    return std::static_pointer_cast<const T>(
        derived(typeid(T), key, progress, [&]([[maybe_unused]] const Progress& shared) {
          if constexpr (std::is_invocable_v<Make, const Progress&>) {
            return std::make_shared<const T>(make(shared));
          } else {
            return std::make_shared<const T>(make());
          }
        }));
  }
  /// The same, for a type of which a report has only one.
  template <typename T, typename Make>
  [[nodiscard]] std::shared_ptr<const T> derived(const Progress& progress, const Make& make) const {
    return derived<T>(std::string(), progress, make);
  }

 private:
  using Erased = std::shared_ptr<const void>;
  [[nodiscard]] Erased derived(std::type_index type, const std::string& key,
                               const Progress& progress,
                               const std::function<Erased(const Progress&)>& make) const;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilescope
