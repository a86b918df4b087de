// Nothing in CBOR marks where a record starts. So each stretch of the file is read ahead from what
// looks like its first context. That guess is used only if the contexts before it end exactly
// there. Otherwise the stretch is read again from where they do end.

#include "formats/debug_info/context_array.hpp"

#include <algorithm>

#include "core/allocator.hpp"
#include "core/parallel.hpp"
#include "storage/page_prefetcher.hpp"

namespace tilescope::formats::debug_info {
namespace {

constexpr std::uint64_t stretch_bytes = 1U << 20U;

/// The contexts that start in one stretch, if its first was guessed right.
struct ReadAhead {
  std::uint64_t first_offset = 0;
  std::uint64_t end_offset = 0;
  ContextList list;
};

/// Whether a map with an id and a layer starts there. The maps inside a context lack those.
bool looks_like_context(const File& file, std::uint64_t offset) {
  constexpr std::size_t window_bytes = 1024;
  constexpr std::size_t longest_guess_bytes = 16'384;
  CborStream stream(file, offset, window_bytes, offset + longest_guess_bytes);
  bool has_id = false;
  bool has_layer = false;
  try {
    stream.for_each(stream.next(), [&](const Token& key) {
      if (key.kind != Token::Kind::Text) stream.fail();
      if (key.text == "id") has_id = true;
      if (key.text == "layer") has_layer = true;
      stream.skip(stream.next());
    });
  } catch (const CborError&) {
    return false;
  }
  return has_id && has_layer;
}

std::optional<std::uint64_t> guess_first_context(const File& file, std::uint64_t from) {
  constexpr std::size_t searched_bytes = 16'384;
  constexpr unsigned map_type = 5;
  constexpr unsigned text_type = 3;
  const std::string bytes = file.read_string(from, searched_bytes);
  const auto type_at = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]) >> 5U; };
  int tries_left = 64;
  for (std::size_t at = 0; at + 1 < bytes.size() && tries_left > 0; ++at) {
    if (type_at(at) != map_type || type_at(at + 1) != text_type) continue;
    if (looks_like_context(file, from + at)) return from + at;
    --tries_left;
  }
  return std::nullopt;
}

/// Empty where no context was found, or anything is amiss.
std::optional<ReadAhead> read_ahead(const File& file, std::uint64_t from) {
  constexpr std::size_t window_bytes = 65'536;
  const std::optional<std::uint64_t> first = guess_first_context(file, from);
  if (!first) return std::nullopt;
  std::optional<ReadAhead> ahead(std::in_place, *first, *first);
  CborStream stream(file, *first, window_bytes, from + (2 * stretch_bytes));
  ContextReader reader(stream, ahead->list);
  try {
    while (ahead->end_offset < from + stretch_bytes) {
      const Token token = stream.next();
      if (token.kind == Token::Kind::Break) break;
      reader.read(token);
      ahead->end_offset = stream.offset();
    }
  } catch (const CborError&) {
    return std::nullopt;
  }
  return ahead;
}

class ContextArray {
 public:
  ContextArray(const File& file, CborStream& stream, const Token& array, ContextList& list,
               const Progress& progress)
      : file_(file),
        stream_(stream),
        array_(array),
        list_(list),
        progress_(progress),
        reader_(stream, list),
        stretch_start_(stream.offset()) {}

  void read() {
    add_stretch(std::nullopt);
    if (!has_ended_) make_room();
    // Poplar's own array has no stated length. A remote file is fastest read in order, and on one
    // thread, reading ahead only adds a copy.
    const bool is_remote = dynamic_cast<const storage::Prefetching*>(&file_) != nullptr;
    const bool has_one_thread = worker_count() == 1 || thread_limit() == 1U;
    if (array_.indefinite && !is_remote && !has_one_thread) read_on_all_cores();
    while (!has_ended_) add_stretch(std::nullopt);
  }

 private:
  /// While this thread adds the stretches of one round to the list, those of the next are read.
  void read_on_all_cores() {
    const std::size_t stretches_in_round = std::min<std::size_t>(8 * worker_count(), 64);
    std::vector<std::optional<ReadAhead>> earlier;
    for (std::uint64_t from = stretch_start_; !has_ended_;
         from += stretches_in_round * stretch_bytes) {
      std::vector<std::optional<ReadAhead>> round(stretches_in_round);
      for_each_in_parallel(round.size() + 1, {}, progress_, [&](std::size_t, std::size_t job) {
        if (job > 0) {
          round[job - 1] = read_ahead(file_, from + ((job - 1) * stretch_bytes));
          return;
        }
        for (const std::optional<ReadAhead>& ahead : earlier) add_stretch(ahead);
      });
      earlier = std::move(round);
    }
  }

  /// Adds the contexts that start in the next stretch.
  void add_stretch(const std::optional<ReadAhead>& ahead) {
    if (has_ended_) return;
    progress_.report("Reading debug.cbor", stream_.offset(), file_.size_bytes());
    if (ahead && ahead->first_offset == stream_.offset()) {
      list_.append(ahead->list);
      stream_.go_to(ahead->end_offset);
    }
    stretch_start_ += stretch_bytes;
    while (!has_ended_ && stream_.offset() < stretch_start_) read_element();
  }

  void read_element() {
    if (!array_.indefinite && array_.number-- == 0) {
      has_ended_ = true;
      return;
    }
    const Token token = stream_.next();
    has_ended_ = array_.indefinite && token.kind == Token::Kind::Break;
    if (!has_ended_) reader_.read(token);
  }

  /// For as many contexts as the file can hold, if they are as short as Poplar's shortest. Doubling
  /// would hold two large copies at once, whereas room that is never used costs only addresses.
  void make_room() {
    constexpr std::uint64_t shortest_context_bytes = 96;
    reserve_to_fill(
        list_.read.contexts,
        std::min<std::uint64_t>(file_.size_bytes() / shortest_context_bytes, 64U << 20U));
  }

  const File& file_;
  CborStream& stream_;
  /// A stated length counts down.
  Token array_;
  ContextList& list_;
  const Progress& progress_;
  ContextReader reader_;
  std::uint64_t stretch_start_;
  bool has_ended_ = false;
};

}  // namespace

void read_context_array(const File& file, CborStream& stream, const Token& array, ContextList& list,
                        const Progress& progress) {
  ContextArray(file, stream, array, list, progress).read();
}

}  // namespace tilescope::formats::debug_info
