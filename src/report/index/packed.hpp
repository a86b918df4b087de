#pragma once

#include <limits>

#include "report/index/transfer.hpp"
#include "storage/index_file.hpp"

namespace tilescope {

/// A value that is held in memory as it would be in the index, in about a tenth of the room.
template <typename T>
struct Packed {
  static Packed of(T value, const Progress& progress) {
    Packed packed;
    storage::IndexWriter stream([&packed](std::string_view more) { packed.bytes += more; },
                                std::numeric_limits<std::uint64_t>::max(), progress);
    IndexTransfer::value(stream, value);
    stream.finish();
    return packed;
  }

  [[nodiscard]] T unpacked(const Progress& progress) const {
    storage::IndexReader stream(
        [this](std::uint64_t offset, std::span<char> buffer) {
          return bytes.copy(buffer.data(), buffer.size(), offset);
        },
        progress);
    T value;
    IndexTransfer::value(stream, value);
    return value;
  }

  std::string bytes;
};

}  // namespace tilescope
