#include "formats/recognise.hpp"

#include <algorithm>

#include "formats/file_checks.hpp"
#include "formats/sigmastar/sigmastar.hpp"
#include "formats/text_file.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats {
namespace {

Content recognise_json(std::string_view text) {
  const auto has_any = [text](std::initializer_list<std::string_view> keys) {
    return std::ranges::any_of(
        keys, [text](std::string_view key) { return text.find(key) != std::string_view::npos; });
  };
  if (has_any({R"("conv_cycle_percent")"})) return Content::LayerTimeline;
  // Keys are in alphabetical order in real traces, and the steps come after megabytes of cycles.
  if (has_any({R"("tileCyclesRLE")", R"("computeSetCycles)", R"("profilerMode")",
               R"("hostExchangeCycles")", R"("programTrace")"}))
    return Content::Trace;
  if (has_any({R"("vertexTypes")", R"("tileMapping")"})) return Content::SerializedGraph;
  if (has_any({R"("mappings")"})) return Content::TensorMap;
  return Content::Unknown;
}

}  // namespace

Content recognise(const File& file) {
  using namespace std::string_view_literals;
  constexpr std::size_t head_bytes = 1U << 16U;
  const std::string head = file.read_string(0, head_bytes);
  try {
    reject_placeholder(file, head);
  } catch (const Unavailable&) {
    return Content::Placeholder;
  }
  if (head.starts_with("SQLite format 3\0"sv)) return Content::Database;
  if (head.starts_with("!<arch>\n")) return Content::Archive;
  if (sigmastar::looks_like_model(head)) return Content::Model;
  // The first letter is CBOR's header for a text of that length.
  if (head.find("hcontexts") == 1) return Content::DebugInfo;
  const std::string text = TextReader(file).read(head_bytes);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && (text[first] == '{' || text[first] == '[')) {
    if (const Content content = recognise_json(text); content != Content::Unknown) return content;
  }
  return sigmastar::looks_like_core_log(head) ? Content::CoreLog : Content::Unknown;
}

bool has_pending_changes(const File& journal) {
  // A log has frames only after its header of 32 bytes. SQLite ends a transaction by zeroing the
  // start of a journal that it keeps.
  constexpr std::size_t header_bytes = 32;
  return journal.size_bytes() > header_bytes &&
         journal.read_string(0, header_bytes).find_first_not_of('\0') != std::string::npos;
}

}  // namespace tilescope::formats
