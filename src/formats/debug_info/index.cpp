#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/parallel.hpp"
#include "formats/debug_info/context_array.hpp"
#include "formats/debug_info/debug_info.hpp"
#include "formats/debug_info/passes.hpp"
#include "formats/file_checks.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::formats::debug_info {
namespace {

using Kind = Token::Kind;

std::string lost_names_warning(const File& file, std::string_view cause) {
  return fmt::format(
      "{}: {}. Its whole contexts are used, but names and file names are stored last, so source "
      "lines are missing.",
      file.display_path(), cause);
}

class Indexer {
 public:
  Indexer(const File& file, const Progress& progress)
      : file_(file), progress_(progress), stream_(file, 0, 1U << 20U) {}

  DebugContexts run(const std::function<void(const DebugContexts&)>& look) {
    try {
      read_root();
    } catch (const CborError& error) {
      if (result_.contexts.empty())
        throw_unreadable(file_.display_path(),
                         std::string(error.what()) + ", before its first whole context");
      result_.complete = false;
      result_.warnings.push_back(lost_names_warning(file_, error.what()));
    }
    intern_file_names();
    resolve_strings();
    for_each_in_parallel(2, {}, Progress(), [this](std::size_t, std::size_t job) {
      if (job == 1) {
        order_shapes(result_.shaped);
        std::ranges::sort(facts_.tensor_uses);
        return;
      }
      for (const std::string& defect : order_contexts(result_)) warn(defect);
    });
    const FrameworkTable* table = apply_framework(facts_, result_);
    // The first job of a loop is the calling thread's.
    for_each_in_parallel(2, {}, Progress(), [&](std::size_t, std::size_t job) {
      if (job == 0) look(result_);
      if (job == 1 && table != nullptr)
        describe_training(*table, std::move(facts_.tensor_uses), result_);
    });
    return std::move(result_);
  }

 private:
  void warn(const std::string& text) {
    result_.warnings.push_back(file_.display_path() + ": " + text);
  }

  void read_root() {
    const Token root = stream_.next();
    bool has_contexts = false;
    if (root.kind == Kind::Map) {
      stream_.for_each(root, [&](const Token& key) {
        const std::string name(key.text);
        stream_.skip(key);
        const Token value = stream_.next();
        if (name == "contexts" && value.kind == Kind::Array) {
          has_contexts = true;
          read_context_array(file_, stream_, value, list_, progress_);
        } else if (name == "stringTable" && value.kind == Kind::Array) {
          read_string_table(value);
        } else {
          stream_.skip(value);
        }
      });
    }
    if (!has_contexts)
      throw_unreadable(file_.display_path(),
                       "is not Poplar's debug information: it has no list of contexts");
  }

  void read_string_table(const Token& array) {
    // The table is all the rest of the file. A damaged one may claim any length.
    constexpr std::uint64_t most_reserved_bytes = 1U << 28U;
    const std::uint64_t bytes =
        std::min(file_.size_bytes() - stream_.offset(), most_reserved_bytes);
    result_.strings.reserve(std::min(array.number, bytes / 8), bytes);
    stream_.for_each(array, [&](const Token& element) {
      table_.push_back(element.text.empty() ? StringId() : result_.strings.append(element.text));
      stream_.skip(element);
    });
  }

  /// Source lines are grouped by the id of their file, so equal paths must have one. The table's
  /// other texts are far more, and are only ever shown.
  void intern_file_names() {
    std::vector<bool> is_interned(table_.size());
    for (const ContextSite& site : result_.sites) {
      const std::size_t position = site.file.value ^ table_position_bit;
      if (position >= table_.size() || is_interned[position]) continue;
      table_[position] = result_.strings.intern(result_.strings[table_[position]]);
      is_interned[position] = true;
    }
    result_.strings.finish();
  }

  void resolve_strings() {
    std::atomic<std::int64_t> dangling = 0;
    const auto resolve = [&](StringId& id) {
      if ((id.value & table_position_bit) == 0) return;
      const std::size_t position = id.value & ~table_position_bit;
      if (position >= table_.size()) ++dangling;
      id = position < table_.size() ? table_[position] : StringId();
    };
    for (ContextSite& site : result_.sites) {
      resolve(site.file);
      resolve(site.function);
    }
    for_each_stretch_in_parallel(
        result_.contexts.size(), 65'536, [&](std::size_t first, std::size_t end) {
          for (DebugContext& context : std::span(result_.contexts).subspan(first, end - first))
            resolve(context.name);
        });
    if (dangling > 0 && result_.complete)
      warn(fmt::format("the string table lacks {}, shown as missing.",
                       format_count(dangling, "name")));
  }

  const File& file_;
  const Progress& progress_;
  CborStream stream_;
  ContextList list_;
  DebugContexts& result_ = list_.read;
  FrameworkFacts& facts_ = list_.facts;
  std::vector<StringId> table_;
};

}  // namespace

std::optional<std::string> find_cut(const File& file) {
  constexpr std::size_t tail_bytes = 4096;
  if (!file.read_string(1, 9).starts_with("hcontexts")) return std::nullopt;
  const std::string tail = file.read_string(
      file.size_bytes() - std::min<std::uint64_t>(tail_bytes, file.size_bytes()), tail_bytes);
  // The first letter of each is the header of a text of that length.
  if (tail.find("jlineNumber") == std::string::npos ||
      tail.find("kstringTable") != std::string::npos)
    return std::nullopt;
  return lost_names_warning(file, "is cut short");
}

DebugContexts read_contexts(const File& file, const Progress& progress,
                            const std::function<void(const DebugContexts&)>& look) {
  reject_placeholder(file, file.read_string(0, 32));
  return Indexer(file, progress).run(look);
}

}  // namespace tilescope::formats::debug_info
