#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "tilescope/core/ids.hpp"

namespace tilescope {

/// Many strings in one allocation. Id 0 is the empty string.
class StringPool {
 public:
  StringId append(std::string_view text);
  /// The id that `text` got when it was first interned.
  StringId intern(std::string_view text);
  /// Makes room for so many more strings, of so many characters in all.
  void reserve(std::size_t strings, std::size_t characters);
  /// Frees what only interning needs. A text that is interned after this gets a new id.
  void finish();

  /// Valid until the next string is added.
  [[nodiscard]] std::string_view operator[](StringId id) const {
    return {characters_.data() + starts_[id.value], starts_[id.value + 1] - starts_[id.value]};
  }
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

 private:
  /// With the hash here, a search reads no string but the one that it finds.
  struct Slot {
    /// 0 marks a free slot.
    StringId id;
    std::uint32_t hash = 0;
  };

  void double_slots();

  std::string characters_;
  std::vector<std::size_t> starts_{0, 0};
  /// An open-addressed set of the interned ids.
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t interned_ = 0;

  friend struct IndexTransfer;
  auto stored_members() { return std::tie(characters_, starts_, slots_, interned_); }
};

}  // namespace tilescope
