#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tuple>
#include "tilescope/core/ids.hpp"

namespace tilescope {

/// Many strings in one allocation. Id 0 is the empty string.
class StringPool {
 public:
  StringId append(std::string_view text);
  /// The id that `text` got when it was first interned.
  StringId intern(std::string_view text);

  /// Valid until the next string is added.
  [[nodiscard]] std::string_view operator[](StringId id) const {
    return std::string_view(characters_)
        .substr(starts_[id.value], starts_[id.value + 1] - starts_[id.value]);
  }
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

 private:
  StringId& slot_for(std::string_view text);

  std::string characters_;
  std::vector<std::size_t> starts_{0, 0};
  /// An open-addressed set of the interned ids; 0 marks a free slot.
  std::vector<StringId> slots_ = std::vector<StringId>(16);
  std::size_t interned_ = 0;

  friend struct IndexTransfer;
  auto stored_members() { return std::tie(characters_, starts_, slots_, interned_); }
};

}  // namespace tilescope
