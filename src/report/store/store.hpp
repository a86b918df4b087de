#pragma once

#include <atomic>

#include "report/index/report_index.hpp"
#include "report/open_files.hpp"
#include "report/store/lazy.hpp"
#include "report/store/store_client.hpp"

namespace tilescope {

struct StoreEntry {
  enum class Lifetime : std::uint8_t {
    /// It is small, and stays for as long as the report is open.
    Kept,
    /// It may be evicted while nobody uses it.
    Evictable,
    /// The same, and it may be a good share of the budget, so room is made before it is loaded.
    Large,
    /// One of many, such as a tile's variables, of which only the latest few stay.
    Recent
  };

  virtual ~StoreEntry() = default;
  /// Whether a copy of its Part exists, so that evicting it would free nothing.
  [[nodiscard]] virtual bool is_value_shared() const = 0;

  Lifetime lifetime = Lifetime::Kept;
  std::atomic<std::uint64_t> size_bytes = 0;
  std::uint64_t last_use = 0;
};

/// All that has been loaded or derived from one report, by name. Over its budget, it evicts the
/// entries that have been unused longest, and the index gives them back. Safe to use from several
/// threads.
class Store {
 public:
  Store(ReportFiles files, const StoreOptions& options, const Progress& progress);

  [[nodiscard]] OpenFiles& files() { return files_; }
  [[nodiscard]] ReportIndex& index() { return index_; }
  /// Null for a name that it lacks, unless there is a way to make a blank entry.
  std::shared_ptr<StoreEntry> entry(std::string_view name, StoreClient::MakeEntry make_blank);

  /// False for a small report, and while the index could not give back all that is evicted.
  [[nodiscard]] bool has_budget() const { return is_large_ && index_.is_complete(); }
  void keep_within_budget();
  /// Until its size is known, `entry` is taken to need a third of the budget.
  void make_room_for(StoreEntry& entry);
  /// Evicts all that nobody uses, whatever the budget.
  void evict_unused() { evict_down_to(0); }

 private:
  void evict_down_to(std::uint64_t most_bytes);
  /// Takes out the unused entry that is next to go. Null when none has to, or can.
  std::shared_ptr<StoreEntry> take_victim(std::uint64_t most_bytes);

  OpenFiles files_;
  ReportIndex index_;
  bool is_large_ = false;
  std::uint64_t budget_bytes_ = 0;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<StoreEntry>, std::less<>> entries_;
  std::uint64_t uses_ = 0;
};

template <typename T, StoreEntry::Lifetime Life>
struct StoreEntryOf : StoreEntry {
  static std::shared_ptr<StoreEntry> make_blank() {
    auto entry = std::make_shared<StoreEntryOf>();
    entry->lifetime = Life;
    return entry;
  }

  [[nodiscard]] bool is_value_shared() const override {
    return part.peek() != nullptr && part.peek()->shared().use_count() > 1;
  }

  Lazy<T> part;
};

/// The part called `name`, which `make(progress)` gives when the store lacks it. That Progress
/// stands for all who wait for the part. The reference is valid as long as `client` is.
template <StoreEntry::Lifetime Life = StoreEntry::Lifetime::Kept, typename Make,
          typename T = std::invoke_result_t<Make, const Progress&>>
const Part<T>& stored(const StoreClient& client, std::string_view name, const Progress& progress,
                      const Make& make) {
  auto& entry =
      dynamic_cast<StoreEntryOf<T, Life>&>(*client.use(name, StoreEntryOf<T, Life>::make_blank));
  return entry.part.get(progress, [&](const Progress& shared) {
    if constexpr (Life == StoreEntry::Lifetime::Large) client.store().make_room_for(entry);
    try {
      T value = make(shared);
      if constexpr (Life != StoreEntry::Lifetime::Kept) {
        Scales scales;
        IndexTransfer::value(scales, value);
        entry.size_bytes = scales.bytes;
        client.store().keep_within_budget();
      }
      return value;
    } catch (...) {
      // What is absent needs none of the room that was made for it.
      entry.size_bytes = 0;
      throw;
    }
  });
}

}  // namespace tilescope
