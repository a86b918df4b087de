#include "tilescope/analysis/variable_tables.hpp"

#include <algorithm>

#include "tilescope/core/table_of.hpp"

namespace tilescope {

Table tile_variable_table(const std::shared_ptr<const AddressSpace>& space, Bytes base,
                          const std::optional<VariableSources>& sources) {
  using Entry = AddressSpace::Entry;
  TableOf table(space->entries);
  table
      .add("Variable", Unit::Text,
           [](const Entry& entry) {
             return entry.variable.name.empty() ? "(unnamed)" : entry.variable.name;
           })
      .add("Size", Unit::Size, [](const Entry& entry) { return entry.variable.size; })
      .add(base == 0 ? "Offset" : "Address", base == 0 ? Unit::Count : Unit::Address,
           [base](const Entry& entry) { return base + entry.variable.offset; })
      .add("Category", Unit::Text, &Entry::category)
      .add("Always live", Unit::Text, &Entry::always_live);
  if (sources) {
    table.add("Source", Unit::Text, [known = *sources](const Entry& entry) {
      return short_text(known.line(entry.variable.unlowered));
    });
    const auto role = [known = *sources](const Entry& entry) {
      return known.role(entry.variable.unlowered, entry.category, entry.always_live);
    };
    // Without a framework, only code has a role, and its category says that already.
    const bool has_roles = std::ranges::any_of(space->entries, [&](const Entry& entry) {
      return role(entry).value_or(TensorRole::Code) != TensorRole::Code;
    });
    if (has_roles) {
      table.add("Role", Unit::Text, [role](const Entry& entry) {
        return role(entry) ? std::optional(title_of(*role(entry))) : std::nullopt;
      });
    }
  }
  return table
      .add("Alignment", Unit::Size, [](const Entry& entry) { return entry.variable.alignment; })
      .add("Element", Unit::Id,
           [space](const Entry& entry) { return space->target.element_at(entry.variable.offset); })
      .add("Constraints", Unit::Count,
           [](const Entry& entry) { return entry.variable.element_constraints.size(); })
      .table();
}

Table neighbour_table(const std::vector<Neighbour>& neighbours) {
  struct Row {
    std::string name;
    std::string_view relation;
    Bytes size;
  };
  constexpr std::array<std::string_view, 3> relations{"needs another element", "shares addresses",
                                                      "live together"};
  std::vector<Row> rows;
  rows.reserve(neighbours.size());
  for (const Neighbour& neighbour : neighbours) {
    rows.push_back({neighbour.entry->variable.name,
                    relations.at(static_cast<std::size_t>(neighbour.relation)),
                    neighbour.entry->variable.size});
  }
  return TableOf(std::move(rows))
      .add("Variable", Unit::Text, &Row::name)
      .add("Relation", Unit::Text, &Row::relation)
      .add("Size", Unit::Size, &Row::size)
      .table();
}

}  // namespace tilescope
