// libelf walks an archive only through a descriptor or with all of it in memory. A report's can
// be a gigabyte on another machine, so the headers are walked here and libelf gets one member.

#include <ar.h>
#include <fmt/core.h>

#include <charconv>

#include "formats/archive/archive.hpp"
#include "formats/file_checks.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::formats::archive {
namespace {

/// The number at the start of `text`, which is taken off it.
std::optional<std::uint64_t> take_number(std::string_view& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

/// Tiles' members are named t_<tile>.elf.
std::optional<TileId> tile_of(std::string_view name) {
  if (!name.starts_with("t_")) return std::nullopt;
  name.remove_prefix(2);
  const std::optional<std::uint64_t> number = take_number(name);
  if (!number || *number >= most_tiles || !name.starts_with(".elf")) return std::nullopt;
  return TileId{static_cast<std::uint32_t>(*number)};
}

}  // namespace

ArchiveIndex read_index(const File& file, const Progress& progress) {
  const std::string head = file.read_string(0, 32);
  reject_placeholder(file, head);
  if (!head.starts_with(ARMAG)) throw_unreadable(file.display_path(), "is not an ar archive");
  ArchiveIndex index;
  std::string problem;
  for (std::uint64_t at = SARMAG; at < file.size_bytes() && problem.empty();) {
    progress.report("Reading archive.a", at, file.size_bytes());
    const std::string header = file.read_string(at, sizeof(ar_hdr));
    const bool whole = header.size() == sizeof(ar_hdr);
    std::string_view size_field =
        whole ? std::string_view(header).substr(offsetof(ar_hdr, ar_size), sizeof(ar_hdr::ar_size))
              : std::string_view();
    const std::optional<std::uint64_t> size = take_number(size_field);
    if (whole && (!size || !header.ends_with(ARFMAG))) {
      problem = fmt::format("is damaged at byte {}", at);
    } else if (!size || at + sizeof(ar_hdr) + *size > file.size_bytes()) {
      problem = "is cut short";
    } else {
      if (const std::optional<TileId> tile = tile_of(header))
        index.tiles[*tile] = {at + sizeof(ar_hdr), *size};
      // Members start at even offsets.
      at += sizeof(ar_hdr) + *size + (*size % 2);
    }
  }
  if (index.tiles.empty())
    throw_unreadable(file.display_path(),
                     problem.empty() ? "holds no tile images (t_<tile>.elf)" : problem);
  if (!problem.empty())
    index.warnings.push_back(fmt::format("{}: {}. It has {} before that.", file.display_path(),
                                         problem,
                                         format_count(std::ssize(index.tiles), "tile image")));
  return index;
}

}  // namespace tilescope::formats::archive
