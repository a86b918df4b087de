#pragma once

#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats {

enum class Content : std::uint8_t {
  Unknown,
  /// Empty, compressed or a Git LFS pointer: it may be meant as any file.
  Placeholder,
  Database,
  DebugInfo,
  Archive,
  SerializedGraph,
  TensorMap,
  Trace,
  LayerTimeline,
  CoreLog,
  Model
};

/// What a file holds, as far as its start tells.
Content recognise(const File& file);

/// Whether a -wal or -journal file of SQLite's holds changes, and is not merely left over.
bool has_pending_changes(const File& journal);

}  // namespace tilescope::formats
