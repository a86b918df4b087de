#include "analysis/trace/ledger.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/name_groups.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

/// Indexed by Cause.
constexpr std::array<std::string_view, cause_count> cause_names{
    "compute",   "rearrangement",   "exchange",   "global_exchange", "host_transfer",
    "host_wait", "slower_tiles",    "other_sync", "idle_ipus",       "code_copy",
    "other",     "remote_transfer", "profiling"};

/// What the rounding of shares can leave of nothing.
constexpr double negligible_cycles = 1e-9;

struct Account {
  Cause cause = Cause::Compute;
  StringId group;
  ExecutedId example;
  double example_cycles = 0;
  std::uint32_t executions = 0;
  double cycles = 0;
};

struct RoundedAccount {
  Cycles cycles = 0;
  std::uint32_t position = 0;
};

}  // namespace

std::string_view to_string(Cause cause) {
  return cause_names.at(static_cast<std::size_t>(cause));
}

std::optional<Cause> cause_named(std::string_view name) {
  const auto* found = std::ranges::find(cause_names, name);
  if (found == cause_names.end()) return std::nullopt;
  return static_cast<Cause>(found - cause_names.begin());
}

Ledger make_ledger(const Trace& trace, const Charges& charges, const LedgerQuery& query) {
  const auto group_of = name_grouper(query.group_depth, query.group_pattern);
  StringPool groups;
  const StringId host = groups.intern("Host");
  // A step without a name goes by its type and kind.
  std::vector<std::optional<StringId>> group_by_name(trace.strings.size());
  std::map<std::pair<StringId, StepKind>, std::optional<StringId>> group_by_type;
  std::vector<Account> accounts;
  // By group and cause: one more than its position in `accounts`, or 0.
  std::vector<std::array<std::uint32_t, cause_count>> slots;
  for (const ExecutedId id : query.steps ? *query.steps : trace.step_ids()) {
    const Trace::Step& step = trace.steps.at(id.value);
    const bool named = step.name.value != 0;
    std::optional<StringId>& group =
        named ? group_by_name[step.name.value] : group_by_type[{step.type, step.kind}];
    if (!group) group = groups.intern(named ? group_of(trace.label(id)) : trace.label(id));
    slots.resize(groups.size());
    for (const auto& [cause, cycles] : charges.steps[id.value].by_cause()) {
      if (cycles < negligible_cycles) continue;
      // A wait for the host is one wait, whichever sync each tile spends it in.
      const StringId owner = cause == Cause::HostWait ? host : *group;
      std::uint32_t& slot = slots[owner.value].at(static_cast<std::size_t>(cause));
      if (slot == 0) {
        accounts.push_back({cause, owner});
        slot = static_cast<std::uint32_t>(accounts.size());
      }
      Account& account = accounts[slot - 1];
      account.cycles += cycles;
      ++account.executions;
      if (cycles > account.example_cycles)
        std::tie(account.example, account.example_cycles) = std::pair(id, cycles);
    }
  }

  // Rounding the running sum, and not each entry, keeps the total exact.
  Ledger ledger;
  long double running = 0;
  std::vector<RoundedAccount> rounded;
  rounded.reserve(accounts.size());
  for (std::size_t cause = 0; cause < cause_count; ++cause) {
    const std::size_t first_of_cause = rounded.size();
    for (const std::array<std::uint32_t, cause_count>& of_group : slots) {
      if (of_group.at(cause) == 0) continue;
      running += accounts[of_group.at(cause) - 1].cycles;
      const Cycles cycles = std::llround(running) - ledger.cycles;
      ledger.cycles += cycles;
      ledger.by_cause.at(cause) += cycles;
      if (cycles > 0) rounded.push_back({cycles, of_group.at(cause) - 1});
    }
    if (!query.most_of_each_cause) continue;
    std::ranges::stable_sort(std::span(rounded).subspan(first_of_cause), std::greater(),
                             &RoundedAccount::cycles);
    rounded.resize(std::min(rounded.size(), first_of_cause + *query.most_of_each_cause));
  }
  std::ranges::stable_sort(rounded, std::greater(), &RoundedAccount::cycles);
  ledger.entries.reserve(rounded.size());
  for (const auto& [cycles, position] : rounded) {
    const Account& account = accounts[position];
    ledger.entries.push_back({account.cause, std::string(groups[account.group]), cycles,
                              account.executions, account.example});
  }
  return ledger;
}

std::shared_ptr<const Ledger> ledger_of(const PoplarReport& report, std::optional<IpuId> ipu,
                                        const LedgerQuery& query, const Progress& progress) {
  const auto make = [&](const PoplarReport& own, const Progress& shared) {
    const Trace& trace = *own.trace(shared);
    return make_ledger(trace, *charges_of_ipu(own, ipu, shared), query);
  };
  const bool is_whole = !ipu && !query.group_depth && query.group_pattern.empty() &&
                        !query.most_of_each_cause &&
                        (!query.steps || *query.steps == report.trace(progress)->step_ids());
  if (is_whole) return indexed(report, "ledger", progress, make);
  return std::make_shared<const Ledger>(make(report, progress));
}

}  // namespace tilescope
