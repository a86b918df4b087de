#include "report/store/store.hpp"

#include "core/allocator.hpp"

namespace tilescope {

Store::Store(ReportFiles files, const StoreOptions& options, const Progress& progress)
    : files_(std::move(files), progress), index_(files_, options) {
  std::uint64_t report_bytes = 0;
  for (const ReportFile& file : files_.files().files) report_bytes += file.info.size_bytes;
  is_large_ = report_bytes > options.keep_all_up_to_bytes;
  budget_bytes_ =
      static_cast<std::uint64_t>(static_cast<double>(report_bytes) * options.memory_share);
}

std::shared_ptr<StoreEntry> Store::entry(std::string_view name, StoreClient::MakeEntry make_blank) {
  const std::scoped_lock lock(mutex_);
  auto found = entries_.find(name);
  if (found == entries_.end()) {
    if (make_blank == nullptr) return nullptr;
    found = entries_.emplace(name, make_blank()).first;
  }
  found->second->last_use = ++uses_;
  return found->second;
}

void Store::keep_within_budget() {
  evict_down_to(has_budget() ? budget_bytes_ : std::numeric_limits<std::uint64_t>::max());
}

void Store::make_room_for(StoreEntry& entry) {
  entry.size_bytes = budget_bytes_ / 3;
  keep_within_budget();
}

void Store::evict_down_to(std::uint64_t most_bytes) {
  constexpr std::uint64_t worth_returning_bytes = 16U << 20U;
  std::uint64_t freed_bytes = 0;
  // One at a time, since an entry may be the last user of another.
  while (const std::shared_ptr<StoreEntry> victim = take_victim(most_bytes))
    freed_bytes += victim->size_bytes;
  if (freed_bytes > worth_returning_bytes) return_freed_memory();
}

std::shared_ptr<StoreEntry> Store::take_victim(std::uint64_t most_bytes) {
  using Lifetime = StoreEntry::Lifetime;
  constexpr std::size_t most_recent = 32;
  const std::scoped_lock lock(mutex_);
  std::uint64_t held_bytes = 0;
  // Evicting a small entry frees little, and making it again may load a large one.
  const auto is_small = [&](const StoreEntry& entry) {
    return entry.size_bytes <= most_bytes / 32;
  };
  std::uint64_t small_bytes = 0;
  std::size_t recent = 0;
  for (const auto& [name, entry] : entries_) {
    held_bytes += entry->size_bytes;
    if (is_small(*entry)) small_bytes += entry->size_bytes;
    if (entry->lifetime == Lifetime::Recent) ++recent;
  }
  auto victim = entries_.end();
  for (auto candidate = entries_.begin(); candidate != entries_.end(); ++candidate) {
    const StoreEntry& entry = *candidate->second;
    const bool is_spared =
        entry.size_bytes == 0 || (is_small(entry) && small_bytes <= most_bytes / 4);
    const bool is_surplus = (held_bytes > most_bytes && !is_spared) ||
                            (recent > most_recent && entry.lifetime == Lifetime::Recent);
    const bool is_in_use = candidate->second.use_count() > 1 || entry.is_value_shared();
    if (!is_surplus || is_in_use) continue;
    if (victim == entries_.end() || entry.last_use < victim->second->last_use) victim = candidate;
  }
  if (victim == entries_.end()) return nullptr;
  return entries_.extract(victim).mapped();
}

OpenFiles& StoreClient::files() const {
  return store_->files();
}

StoreEntry* StoreClient::use(std::string_view name, MakeEntry make_blank) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = in_use_.find(name); found != in_use_.end()) return found->second.get();
  const std::shared_ptr<StoreEntry> entry = store_->entry(name, make_blank);
  if (entry) in_use_.emplace(name, entry);
  return entry.get();
}

}  // namespace tilescope
