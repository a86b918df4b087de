#pragma once

#include "formats/debug_info/cbor_stream.hpp"
#include "formats/debug_info/frameworks.hpp"
#include "model/debug_contexts.hpp"

namespace tilescope::formats::debug_info {

/// What frameworks' keys said, gathered while debug.cbor is indexed.
struct FrameworkFacts {
  /// An operation names a tensor. A large model has millions of these, so the name is a hash.
  struct TensorUse {
    std::size_t name_hash = 0;
    ContextId operation;
    bool writes = false;

    auto operator<=>(const TensorUse&) const = default;
  };

  std::vector<TensorUse> tensor_uses;
  /// Operations that say that they were not discarded.
  std::vector<ContextId> kept;
  bool has_discarded = false;
  /// Contexts that have the user's line under keys of their own.
  std::vector<ContextId> with_source_keys;
};

/// Reads the keys of the frameworks' tables, one context after another.
class FrameworkKeyReader {
 public:
  FrameworkKeyReader(CborStream& stream, DebugContexts& contexts, FrameworkFacts& facts);

  [[nodiscard]] std::optional<Meaning> meaning_of(std::string_view key) const;
  /// Consumes the value.
  void read(Meaning meaning, const Token& value);
  /// Applies what was read since the last call. Keys come in any order, so the id is known only
  /// now.
  void finish_context(DebugContext& context, ContextSite& site);

 private:
  struct Pending {
    StringId name;
    StringId file;
    std::uint32_t line = 0;
    std::optional<bool> discarded;
    StagePlacement placement;
    Rerun rerun = Rerun::No;
    std::vector<FrameworkFacts::TensorUse> tensor_uses;
    std::vector<ContextId> original_ids;
    std::vector<ContextId> outlined_ids;
  };

  void read_attributes(const Token& map);
  void read_tensor_names(const Token& list, bool writes);
  std::vector<ContextId> read_ids(const Token& value);

  CborStream& stream_;
  DebugContexts& contexts_;
  FrameworkFacts& facts_;
  std::vector<FrameworkKey> keys_;
  std::optional<Pending> pending_;
};

/// The numbers in a text such as "[5,6]".
std::vector<ContextId> ids_in(std::string_view text);

}  // namespace tilescope::formats::debug_info
