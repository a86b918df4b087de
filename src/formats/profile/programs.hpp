#pragma once

#include "formats/profile/profile.hpp"
#include "model/program_details.hpp"
#include "model/programs.hpp"

namespace tilescope::formats::profile {

/// Trees deeper than this are refused. Real ones are a few tens deep.
inline constexpr std::uint32_t deepest_program_tree = 1000;

/// The table with a row for each program of this kind. Empty for ProgramKind::Other.
std::string_view table_of(ProgramKind kind);
/// Whether that table has bytes sent and received.
bool moves_data(ProgramKind kind);

Programs read_programs(Reader& reader);
Steps read_steps(Reader& reader, const Programs& programs);
/// Programs::label of that step's program, from a few rows and not from the whole tree.
std::string read_label_at(Reader& reader, StepId step);

ProgramDetails read_program_details(Reader& reader, const Program& program);
/// One pass over programs, exchanges and compute sets.
ProgramCosts read_program_costs(Reader& reader, const Programs& programs);
/// One pass over lowered variables, and one over compute sets.
std::vector<ComputeSetOperands> read_compute_set_operands(Reader& reader);

/// As Report::program_variables.
std::vector<VariableId> read_program_variables(Reader& reader, const Program& program);

std::vector<VertexType> read_vertex_types(Reader& reader);
/// Empty when the profile does not record them.
std::vector<ProgramDetails::Vertices> read_vertices(Reader& reader, ComputeSetId id);
ComputeSet read_compute_set(Reader& reader, ComputeSetId id);
/// Those that have a vertex in the scope, by compute set. With `only`, of those compute sets.
std::vector<VertexGroup> read_vertex_groups(Reader& reader, Scope scope,
                                            const std::optional<std::vector<ComputeSetId>>& only);

/// These two take those of `ids` that are exchanges or stream copies.
std::vector<ExchangeMemory> read_exchange_memory(Reader& reader, const Programs& programs,
                                                 std::span<const ProgramId> ids, TileRange tiles);
ExchangeByTile read_exchange_by_tile(Reader& reader, const Programs& programs,
                                     std::span<const ProgramId> ids);

}  // namespace tilescope::formats::profile
