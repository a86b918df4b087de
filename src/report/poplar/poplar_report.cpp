#include "report/poplar/poplar_report.hpp"

#include "core/parallel.hpp"
#include "formats/profile/compilation.hpp"
#include "formats/profile/relations/diagnose.hpp"
#include "report/poplar/loading.hpp"

namespace tilescope {

PoplarReport::PoplarReport(std::shared_ptr<Store> store, const Progress& progress)
    : client_(std::move(store)) {
  const Interruption interruption(progress);
  OpenFiles& open = client_.files();
  Header header;
  header.profile = Part<profile::Profile>::from([&] {
    open.file(FileKind::Profile);
    profile::Profile opened = profile::open_profile(open.handle(FileKind::Profile), progress);
    if (const std::optional<Location>& dump = files().variable_dump)
      opened.variable_dump = dump->display_path();
    return opened;
  });
  header.provenance = Part<Provenance>::from([&] { return header.profile->provenance; });
  header.target = Part<Target>::from([&] { return *header.profile->target; });
  if (header.profile) open.warn(header.profile->warnings);
  header_ = std::make_shared<const Header>(std::move(header));
}

const ReportFiles& PoplarReport::files() const {
  return client_.files().files();
}

void PoplarReport::load_together(const std::vector<Load>& loads, const Progress& progress) const {
  const Progress silent(progress.stop_token());
  for_each_in_parallel(loads.size(), {}, progress, [&](std::size_t worker, std::size_t index) {
    LoadNotes unheard;
    const LoadNotes::Taking taking(unheard);
    try {
      // With a copy, a part that has been loaded can make room for the next.
      loads[index](PoplarReport(*this), worker == 0 ? progress : silent);
    } catch (const Unavailable&) {
      return;
    }
  });
}

PoplarReport::Load PoplarReport::held(Load load) const {
  return [this, load = std::move(load)](const PoplarReport& /*copy*/, const Progress& progress) {
    load(*this, progress);
  };
}

const Part<Provenance>& PoplarReport::provenance() const {
  return header_->provenance;
}

bool PoplarReport::synthetic() const {
  return provenance() && provenance()->synthetic;
}

std::optional<Absence> PoplarReport::unfinished() const {
  const profile::Profile* opened = header_->profile.get();
  if (opened == nullptr || opened->claimed_size_bytes <= opened->file->size_bytes())
    return files().unfinished;
  return Absence{
      .file = opened->file->display_path(), .cause = "is cut short", .remedy = "Copy it again."};
}

const Part<Target>& PoplarReport::target() const {
  return header_->target;
}

const Part<GraphCounts>& PoplarReport::graph_counts(const Progress& progress) const {
  return kept_part("graph counts", progress, profile::read_graph_counts);
}

const Part<std::vector<Option>>& PoplarReport::engine_options(const Progress& progress) const {
  return kept_part("engine options", progress, profile::read_engine_options);
}

const Part<std::vector<Option>>& PoplarReport::target_options(const Progress& progress) const {
  return kept_part("target options", progress, profile::read_target_options);
}

const Part<std::vector<CompilerPhase>>& PoplarReport::compiler_phases(
    const Progress& progress) const {
  return kept_part("compiler phases", progress, profile::read_compiler_phases);
}

Part<Diagnosis> PoplarReport::diagnose(const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    target().require();
    return profile::diagnose(reader, debug_contexts(progress));
  });
}

}  // namespace tilescope
