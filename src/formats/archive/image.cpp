#include <fmt/core.h>
#include <libelf.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "formats/archive/archive.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::archive {
namespace {

constexpr Elf32_Half ipu_machine = 248;
/// A tile has under 1 MiB; the rest would be debug information.
constexpr std::uint64_t largest_image_bytes = 256U << 20U;

std::string string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text == nullptr ? "" : text;
}

/// A section that holds one little-endian u32.
std::optional<Bytes> read_size(Elf_Scn* section) {
  const Elf_Data* data = elf_rawdata(section, nullptr);
  if (data == nullptr || data->d_buf == nullptr || data->d_size != 4) return std::nullopt;
  const auto* bytes = static_cast<const unsigned char*>(data->d_buf);
  return bytes[0] + (bytes[1] * Bytes{0x100}) + (bytes[2] * Bytes{0x10000}) +
         (bytes[3] * Bytes{0x1000000});
}

void read_symbols(Elf* elf, Elf_Scn* section, const Elf32_Shdr& header, TileImage& image) {
  const Elf_Data* data = elf_getdata(section, nullptr);
  if (data == nullptr || data->d_buf == nullptr) return;
  for (const Elf32_Sym& symbol :
       std::span(static_cast<const Elf32_Sym*>(data->d_buf), data->d_size / sizeof(Elf32_Sym))) {
    if (symbol.st_size > 0)
      image.symbols.push_back({string_at(elf, header.sh_link, symbol.st_name),
                               ELF32_ST_TYPE(symbol.st_info) == STT_FUNC, symbol.st_value,
                               symbol.st_size});
  }
}

}  // namespace

TileImage read_image(const File& file, const ArchiveIndex& index, TileId tile) {
  const auto member = index.tiles.find(tile);
  if (member == index.tiles.end())
    throw_not_captured(file.display_path(), fmt::format("has no image for tile {}", tile.value));
  const auto require = [&](bool holds, const char* problem) {
    if (!holds)
      throw_unreadable(file.display_path(), fmt::format("t_{}.elf {}", tile.value, problem));
  };
  require(member->second.size_bytes <= largest_image_bytes, "is too large to be a tile's image");
  std::string bytes = file.read_string(member->second.offset, member->second.size_bytes);

  static std::once_flag initialised;
  std::call_once(initialised, [] { elf_version(EV_CURRENT); });
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(bytes.data(), bytes.size()), elf_end);
  const Elf32_Ehdr* file_header = elf ? elf32_getehdr(elf.get()) : nullptr;
  require(file_header != nullptr && file_header->e_ident[EI_DATA] == ELFDATA2LSB,
          "is not a 32-bit little-endian ELF file");
  require(file_header->e_machine == ipu_machine, "is not for an IPU");
  std::size_t names = 0;
  require(elf_getshdrstrndx(elf.get(), &names) == 0, "has damaged section headers");

  TileImage image;
  bool has_symbols = false;
  for (Elf_Scn* section = elf_nextscn(elf.get(), nullptr); section != nullptr;
       section = elf_nextscn(elf.get(), section)) {
    const Elf32_Shdr* stored = elf32_getshdr(section);
    require(stored != nullptr, "has damaged section headers");
    // libelf points into the image, where headers need not be aligned.
    Elf32_Shdr header{};
    std::memcpy(&header, static_cast<const void*>(stored), sizeof(header));
    const std::string name = string_at(elf.get(), names, header.sh_name);
    image.sections.push_back(
        {name,
         (header.sh_flags & SHF_ALLOC) != 0 ? std::optional<Bytes>(header.sh_addr) : std::nullopt,
         header.sh_size});
    if (name == "info_code_size") image.code = read_size(section);
    if (name == "info_data_size") image.data = read_size(section);
    if (name == "info_stack_size") image.stack = read_size(section);
    if (header.sh_type == SHT_SYMTAB && !std::exchange(has_symbols, true))
      read_symbols(elf.get(), section, header, image);
  }
  require(!image.sections.empty(), "has no sections");
  std::ranges::stable_sort(image.symbols, std::greater(), &TileImage::Symbol::size);
  return image;
}

}  // namespace tilescope::formats::archive
