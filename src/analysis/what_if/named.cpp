// Changes to the variables of a name.

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "analysis/attribution/model_layers.hpp"
#include "analysis/attribution/roles.hpp"
#include "analysis/liveness/liveness.hpp"
#include "analysis/what_if/effects.hpp"

namespace tilescope {
namespace effects {
namespace {

std::string regex_of_wildcards(std::string_view pattern) {
  std::string regex;
  for (const char c : pattern) {
    if (c == '*' || c == '?') {
      regex += c == '*' ? ".*?" : ".";
    } else {
      regex += RE2::QuoteMeta(std::string(1, c));
    }
  }
  return regex;
}

std::string_view longest_literal(std::string_view pattern) {
  std::string_view longest;
  for (std::size_t start = 0; start < pattern.size();) {
    const std::size_t end = std::min(pattern.find_first_of("*?", start), pattern.size());
    if (end - start > longest.size()) longest = pattern.substr(start, end - start);
    start = end + 1;
  }
  return longest;
}

/// The tables show a piece as "name#12".
std::string_view without_piece_number(std::string_view name) {
  const std::size_t last = name.find_last_not_of("0123456789");
  return last != std::string_view::npos && name[last] == '#' ? name.substr(0, last) : name;
}

std::unique_ptr<RE2> compile(const Change& change, const std::string& from_wildcards) {
  RE2::Options options(RE2::Quiet);
  options.set_dot_nl(true);
  options.set_encoding(change.is_regex ? RE2::Options::EncodingUTF8 : RE2::Options::EncodingLatin1);
  auto regex = std::make_unique<RE2>(change.is_regex ? change.pattern : from_wildcards, options);
  if (!regex->ok())
    throw std::invalid_argument("The regular expression is not valid: " + regex->error());
  return regex;
}

/// Indexed by StringId. A name that equals the pattern rules out those that only match it.
std::vector<bool> names_matching(const StringPool& names, const Change& change) {
  std::vector<bool> matches(names.size());
  for (StringId id; !change.is_regex && id.value < names.size(); ++id.value) {
    if (names[id] != change.pattern) continue;
    matches[id.value] = true;
    return matches;
  }
  const std::string_view wildcards = without_piece_number(change.pattern);
  // The text that every match has is found far sooner than a regular expression fails.
  const std::string_view needed = change.is_regex ? "" : longest_literal(wildcards);
  const bool matches_all = !change.is_regex && wildcards == "*";
  const auto regex = compile(change, "^" + regex_of_wildcards(wildcards) + "$");
  for (StringId id; id.value < names.size(); ++id.value) {
    const std::string_view name = names[id];
    matches[id.value] = matches_all || (name.find(needed) != std::string_view::npos &&
                                        RE2::PartialMatch({name.data(), name.size()}, *regex));
  }
  return matches;
}

/// The tensors and temporaries that the operations of that name make.
std::vector<EntryId> made_by_operations(const PoplarReport& report, const Change& change,
                                        const Progress& progress) {
  if (!report.debug_contexts(progress) || !report.steps(progress)) return {};
  const auto operations = model_operations(report, progress);
  const auto purposes = entry_purposes(report, progress);
  const std::vector<std::optional<std::string>> matches = match_operations(*operations, change);
  std::vector<EntryId> entries;
  for (EntryId id; id.value < operations->by_entry.size(); ++id.value) {
    const std::optional<OperationId> maker = operations->by_entry[id.value];
    const MemoryUse use = (*purposes)[id.value].use;
    if (maker && matches[maker->value] && use != MemoryUse::Code && use != MemoryUse::VertexState)
      entries.push_back(id);
  }
  return entries;
}

std::vector<EntryId> entries_named(const PoplarReport& report, const Change& change,
                                   const Progress& progress) {
  const VariableTotals& totals = *report.variable_totals(progress);
  const std::vector<bool> matches = names_matching(totals.names, change);
  std::vector<EntryId> entries;
  for (EntryId id; id.value < totals.entries.size(); ++id.value) {
    if (matches[totals[id].name.value]) entries.push_back(id);
  }
  // A name may also be that of variables that are not allocated, and so have no entry.
  const bool is_known = std::find(matches.begin() + 1, matches.end(), true) != matches.end();
  if (entries.empty() && !is_known) {
    entries = made_by_operations(report, change, progress);
    if (entries.empty()) {
      throw std::invalid_argument("No variable is named " + change.pattern +
                                  ", and no operation of that name makes any. In a name, * stands "
                                  "for anything.");
    }
  }
  return entries;
}

void refuse_to_spread_code(const PoplarReport& report, std::span<const EntryId> entries,
                           const Progress& progress) {
  const VariableTotals& totals = *report.variable_totals(progress);
  for (const EntryId id : entries) {
    const std::string category = category_name(report.categories(progress), totals[id].category);
    const MemoryUse use = VariableRoles().of(std::nullopt, category, {}).use;
    const std::string name(totals.names[totals[id].name]);
    if (use == MemoryUse::Code) {
      throw std::invalid_argument(
          name + " is code, which cannot be spread: each tile holds the code that it runs.");
    }
    if (use == MemoryUse::VertexState || category == "stack") {
      throw std::invalid_argument(name +
                                  " cannot be spread: it belongs with the code of its tile.");
    }
  }
}

}  // namespace

std::vector<std::optional<std::string>> match_operations(const ModelOperations& operations,
                                                         const Change& change) {
  const auto regex =
      compile(change, "(?:^|[/.])" + regex_of_wildcards(change.pattern) + "(?:[/.]|$)");
  std::vector<std::optional<std::string>> matches(operations.list.size());
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const std::string& name = operations.list[index].name;
    re2::StringPiece found;
    if (regex->Match(name, 0, name.size(), RE2::UNANCHORED, &found, 1))
      matches[index] = std::string(name.data(), found.data() + found.size());
  }
  return matches;
}

Effect of_halving(const PoplarReport& report, const Change& change, const Progress& progress) {
  return {.entries = entries_named(report, change, progress), .scale = 0.5};
}

Effect of_removing(const PoplarReport& report, const Change& change, const Progress& progress) {
  return {.entries = entries_named(report, change, progress), .scale = 0};
}

Effect of_spreading(const PoplarReport& report, const Change& change, const Progress& progress) {
  Effect effect{.entries = entries_named(report, change, progress), .spreads = true};
  refuse_to_spread_code(report, effect.entries, progress);
  return effect;
}

}  // namespace effects

ChangeTargets change_targets(const PoplarReport& report, const Progress& progress) {
  const VariableNames& names = *report.variable_names(progress);
  ChangeTargets targets;
  for (StringId id{1}; id.value < names.strings.size(); ++id.value)
    targets.variables.emplace_back(names.strings[id]);
  std::ranges::sort(targets.variables);
  const DebugContexts* contexts = report.debug_contexts(progress).get();
  if (contexts == nullptr || contexts->layers.empty()) return targets;
  std::set<std::string> operations;
  for (const DebugContext& context : contexts->contexts) {
    if (contexts->layer_of(context) != contexts->layers.front() || context.discarded ||
        context.role != DebugContext::Role::Operation)
      continue;
    const std::string name(contexts->strings[context.name]);
    operations.insert({name, usual_layer_of(name)});
  }
  operations.erase("");
  targets.operations.assign(operations.begin(), operations.end());
  return targets;
}

}  // namespace tilescope
