// The parts of PoplarReport that come from the files beside the profile.

#include <fmt/core.h>

#include "formats/archive/archive.hpp"
#include "formats/debug_info/debug_info.hpp"
#include "formats/json/json_text.hpp"
#include "formats/profile/context_references.hpp"
#include "formats/serialized_graph/serialized_graph.hpp"
#include "formats/tensor_map/tensor_map.hpp"
#include "report/poplar/loading.hpp"

namespace tilescope {
namespace {

/// Throws for a debug.cbor of another compilation, whose source lines would be wrong.
void check_same_compilation(const profile::ContextAgreement& agreement, const File& file,
                            DebugContexts& contexts) {
  if (agreement.different * 4 > agreement.recognisable ||
      agreement.dangling * 4 > agreement.references) {
    throw_unreadable(
        file.display_path(),
        fmt::format("belongs to another compilation: it lacks {} of the {} contexts that the "
                    "profile refers to, and {} of {} compute sets and variables differ",
                    agreement.dangling, agreement.references, agreement.different,
                    agreement.recognisable),
        "Capture the report again, into an empty folder.");
  }
  if (agreement.different + agreement.dangling > 0) {
    contexts.warnings.push_back(
        fmt::format("{}: may belong to another compilation: of the contexts that the profile "
                    "refers to, {} are missing and {} differ. Some source lines may be wrong.",
                    file.display_path(), agreement.dangling, agreement.different));
  }
}

/// Most answers do without these files, so a warning must say when one was passed over.
const Part<ValueTree>& read_parameters(const StoreClient& client, FileKind kind,
                                       const Progress& progress) {
  OpenFiles& open = client.files();
  const Part<ValueTree>& part = stored(
      client, usual_name(kind), progress,
      [&](const Progress& shared) { return formats::read_json_tree(open.file(kind), shared); });
  if (!part && part.absence().kind == Absence::Kind::Unreadable)
    open.warn({part.absence().message()});
  return part;
}

}  // namespace

const Part<Framework>& PoplarReport::framework(const Progress& progress) const {
  return stored(client_, "framework", progress, [&](const Progress& shared) {
    // Up to this size, all of debug.cbor is read, which also tells whether it is the profile's.
    constexpr std::uint64_t small_bytes = 1U << 20U;
    const ReportFile* debug_info = files().find(FileKind::DebugInfo);
    const ReportFile* trace_file = files().find(FileKind::Trace);
    const bool has_tensorflows_files =
        files().find(FileKind::TensorMap) != nullptr ||
        (trace_file != nullptr && trace_file->info.name.ends_with(".execute_report.json"));
    if (debug_info == nullptr && has_tensorflows_files) return Framework::TensorFlow;
    const File& file = client_.files().file(FileKind::DebugInfo);
    std::optional<Framework> found;
    if (file.size_bytes() <= small_bytes || contexts_if_loaded() != nullptr) {
      found = debug_contexts(shared)->framework;
    } else {
      found = formats::debug_info::find_framework(
          file, debug_info->location.is_remote() ? small_bytes : file.size_bytes(), shared);
    }
    if (!found)
      throw_not_captured(file.display_path(),
                         "has the layers of no framework that Tilescope knows");
    return *found;
  });
}

const Part<ValueTree>& PoplarReport::framework_info(const Progress& progress) const {
  return read_parameters(client_, FileKind::Framework, progress);
}

const Part<ValueTree>& PoplarReport::app_info(const Progress& progress) const {
  return read_parameters(client_, FileKind::App, progress);
}

const Part<DebugContexts>& PoplarReport::debug_contexts(const Progress& progress) const {
  const auto read = [this](const PoplarReport& /*copy*/, const Progress& shared) {
    const File& file = client_.files().file(FileKind::DebugInfo);
    std::optional<profile::ContextAgreement> agreement;
    const auto compare = [&](const DebugContexts& listed) {
      const Part<VariableContexts>& of_variables = variable_contexts(shared);
      const auto compared = read_part(shared, [&](profile::Reader& reader) {
        return profile::compare_contexts(reader, listed, of_variables);
      });
      if (compared) agreement = *compared;
    };
    DebugContexts contexts = formats::debug_info::read_contexts(file, shared, compare);
    if (agreement) check_same_compilation(*agreement, file, contexts);
    client_.files().warn(contexts.warnings);
    return contexts;
  };
  const Part<DebugContexts>& part =
      indexed_part<StoreEntry::Lifetime::Large>(*this, "debug contexts", progress, read);
  if (!part && part.absence().kind == Absence::Kind::Unreadable)
    client_.files().warn({part.absence().message()});
  return part;
}

const Part<DebugContexts>* PoplarReport::contexts_if_loaded() const {
  return if_loaded<DebugContexts, StoreEntry::Lifetime::Large>(client_, "debug contexts");
}

Part<ContextFlow> PoplarReport::context_flow(const DebugContext& context) const {
  return Part<ContextFlow>::from([&] {
    return formats::debug_info::read_flow(client_.files().file(FileKind::DebugInfo), context);
  });
}

const Part<SerializedGraph>& PoplarReport::serialized_graph(const Progress& progress) const {
  return stored(client_, "serialized graph", progress, [&](const Progress& shared) {
    return formats::serialized_graph::read_graph(client_.files().file(FileKind::SerializedGraph),
                                                 shared);
  });
}

const Part<TensorMap>& PoplarReport::tensor_map(const Progress& progress) const {
  return stored(client_, "tensor map", progress, [&](const Progress& shared) {
    return client_.files().noting_warnings(
        formats::read_tensor_map(client_.files().file(FileKind::TensorMap), shared));
  });
}

const Part<ArchiveIndex>& PoplarReport::archive(const Progress& progress) const {
  return stored(client_, "archive", progress, [&](const Progress& shared) {
    return client_.files().noting_warnings(
        formats::archive::read_index(client_.files().file(FileKind::Archive), shared));
  });
}

Part<TileImage> PoplarReport::tile_image(TileId tile, const Progress& progress) const {
  return Part<TileImage>::from([&] {
    return formats::archive::read_image(client_.files().file(FileKind::Archive), *archive(progress),
                                        tile);
  });
}

Part<ValueTree> PoplarReport::context_details(const DebugContext& context) const {
  return Part<ValueTree>::from([&] {
    return formats::debug_info::read_details(client_.files().file(FileKind::DebugInfo), context);
  });
}

}  // namespace tilescope
