#pragma once

#include <memory>

#include "model/companions.hpp"
#include "model/compilation.hpp"
#include "model/debug_contexts.hpp"
#include "model/diagnosis.hpp"
#include "model/liveness.hpp"
#include "model/program_details.hpp"
#include "model/programs.hpp"
#include "model/trace.hpp"
#include "model/variables.hpp"
#include "report/store/store_client.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/model/memory.hpp"
#include "tilescope/model/target.hpp"
#include "tilescope/report/discovery.hpp"

namespace tilescope {

/// What Poplar writes about a program for Graphcore IPUs: the profile and the files beside it. Safe
/// to use from several threads.
///
/// Bad or missing data does not throw: the Part is absent, with the reason. A part that is returned
/// by reference is valid as long as this object is. Copies share what has been loaded, so a piece
/// of work takes a copy of its own, and what it has used can be evicted when it ends.
class PoplarReport {
 public:
  /// Reads only the profile's header and target.
  PoplarReport(std::shared_ptr<Store> store, const Progress& progress);

  [[nodiscard]] const ReportFiles& files() const;
  [[nodiscard]] const StoreClient& client() const { return client_; }
  /// Of a file that the report has. Throws Unavailable for one that cannot be read.
  [[nodiscard]] FileState file_state(FileKind kind, const Progress& progress) const;

  using Load = std::function<void(const PoplarReport&, const Progress&)>;
  /// Loads parts that are about to be asked for, at the same time. They start in order, and a later
  /// one may evict an earlier one. It changes no answer: a failure or a warning shows only when its
  /// part is asked for.
  void load_together(const std::vector<Load>& loads, const Progress& progress) const;
  /// For load_together: what it loads is not evicted while this report exists.
  [[nodiscard]] Load held(Load load) const;

  /// Absent when the report has no readable profile.
  [[nodiscard]] const Part<Provenance>& provenance() const;
  /// Whether Tilescope's sample generator made it.
  [[nodiscard]] bool synthetic() const;
  /// Why more may belong to it than can be read, though each part that is there is whole.
  [[nodiscard]] std::optional<Absence> unfinished() const;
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
  [[nodiscard]] Part<CategoryRegions> category_regions(std::string_view name,
                                                       const Progress& progress = {}) const;
  /// Each has the same rows, in the same order, for every scope.
  [[nodiscard]] Part<std::vector<VertexMemory>> compute_set_memory(
      Scope scope, const Progress& progress = {}) const;
  [[nodiscard]] Part<std::vector<VertexMemory>> vertex_type_memory(
      Scope scope, const Progress& progress = {}) const;
  /// Of the exchanges and stream copies within a program, or of all.
  [[nodiscard]] Part<std::vector<ExchangeMemory>> exchange_memory(
      Scope scope, std::optional<ProgramId> within, const Progress& progress = {}) const;
  [[nodiscard]] Part<ExchangeByTile> exchange_by_tile(ProgramId within,
                                                      const Progress& progress = {}) const;
  /// Of the compute sets within a program, or of all.
  [[nodiscard]] Part<std::vector<VertexGroup>> vertex_groups(Scope scope,
                                                             std::optional<ProgramId> within,
                                                             const Progress& progress = {}) const;

  const Part<Categories>& categories(const Progress& progress = {}) const;
  /// Reads that tile's variables and no others, unless the file's order makes a scan necessary.
  [[nodiscard]] Part<TileVariables> tile_variables(TileId tile,
                                                   const Progress& progress = {}) const;
  /// These two come from one pass over all lowered variables.
  const Part<VariableTotals>& variable_totals(const Progress& progress = {}) const;
  const Part<VariablePieces>& variable_pieces(const Progress& progress = {}) const;
  /// Another such pass. The report keeps none of it, since it takes 40 bytes for each variable.
  /// Throws Unavailable.
  [[nodiscard]] VariableColumns variable_columns(const Progress& progress = {}) const;
  const Part<VariableNames>& variable_names(const Progress& progress = {}) const;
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
  /// Programs::label of that step's program, without loading either of those two.
  [[nodiscard]] Part<std::string> label_at(StepId step, const Progress& progress = {}) const;
  [[nodiscard]] Part<ProgramDetails> program_details(ProgramId id,
                                                     const Progress& progress = {}) const;
  /// The lowered variables that the program itself computes on or copies, ascending. Some may not
  /// be allocated.
  [[nodiscard]] Part<std::vector<VariableId>> program_variables(
      ProgramId id, const Progress& progress = {}) const;
  [[nodiscard]] Part<ComputeSet> compute_set(ComputeSetId id, const Progress& progress = {}) const;
  [[nodiscard]] Part<std::vector<VertexType>> vertex_types(const Progress& progress = {}) const;
  const Part<ProgramCosts>& program_costs(const Progress& progress = {}) const;
  const Part<std::vector<ComputeSetOperands>>& compute_set_operands(
      const Progress& progress = {}) const;

  /// From a JSON trace if the report has one, or else from the profile.
  const Part<Trace>& trace(const Progress& progress = {}) const;
  /// Empty for a JSON trace.
  const Part<ThreadBalances>& thread_balances(const Progress& progress = {}) const;
  /// These two are the trace's, but do not read a profile's run. The timing is absent without one.
  const Part<Instrumentation>& instrumentation(const Progress& progress = {}) const;
  const Part<Timing>& timing(const Progress& progress = {}) const;

  /// Reads all of debug.cbor. Absent when that file belongs to another compilation.
  const Part<DebugContexts>& debug_contexts(const Progress& progress = {}) const;
  [[nodiscard]] Part<ValueTree> context_details(const DebugContext& context) const;
  [[nodiscard]] Part<ContextFlow> context_flow(const DebugContext& context) const;
  const Part<VariableContexts>& variable_contexts(const Progress& progress = {}) const;

  const Part<SerializedGraph>& serialized_graph(const Progress& progress = {}) const;
  const Part<TensorMap>& tensor_map(const Progress& progress = {}) const;
  const Part<ArchiveIndex>& archive(const Progress& progress = {}) const;
  [[nodiscard]] Part<TileImage> tile_image(TileId tile, const Progress& progress = {}) const;

  /// Tests the profile against every known relation of its format. Reads everything.
  [[nodiscard]] Part<Diagnosis> diagnose(const Progress& progress = {}) const;

 private:
  struct Header;

  // These are in loading.hpp. Each runs `read` on a connection of its own to the profile.
  template <typename Read>
  auto read_profile(const Progress& progress, const Read& read) const;
  template <typename Read>
  auto read_part(const Progress& progress, const Read& read) const;
  template <typename Read>
  const auto& kept_part(const char* name, const Progress& progress, const Read& read) const;
  template <typename Read>
  static auto from_profile(Read read);

  [[nodiscard]] const Part<DebugContexts>* contexts_if_loaded() const;

  StoreClient client_;
  std::shared_ptr<const Header> header_;
};

}  // namespace tilescope
