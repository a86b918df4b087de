#include "tilescope/report/baseline_file.hpp"

#include "formats/baseline/baseline.hpp"
#include "tilescope/storage/atomic_file.hpp"

namespace tilescope {

bool is_baseline(const Location& location) {
  const std::optional<FileInfo> info = location.stat();
  return info && info->kind == FileInfo::Kind::Regular &&
         (info->name.ends_with("baseline.json") ||
          (info->size_bytes > 0 && formats::baseline::is_baseline(*location.open())));
}

Baseline read_baseline(const Location& location) {
  return formats::baseline::read(*location.open());
}

void write_baseline(const Baseline& baseline, const std::string& path) {
  write_atomically(path, [&](std::ostream& out) { formats::baseline::write(baseline, out); });
}

}  // namespace tilescope
