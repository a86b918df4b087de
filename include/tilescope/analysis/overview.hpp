#pragma once

#include "tilescope/core/table.hpp"
#include "tilescope/report/report.hpp"

namespace tilescope {

/// A labelled figure, ready to show.
struct Fact {
  std::string label;
  std::string text;
};

/// A single missing figure says "not recorded".
std::vector<Fact> target_facts(const Report& report, const Progress& progress = {});
std::vector<Fact> graph_facts(const Report& report, const Progress& progress = {});
std::vector<Fact> compilation_facts(const Report& report, const Progress& progress = {});

/// The framework's name, or why it is not known.
Fact framework_fact(const Report& report, const Progress& progress = {});

/// What the files beside the profile hold. Reads each of them whole.
std::vector<Fact> companion_facts(const Report& report, const Progress& progress = {});

/// Engine and target options, the changed ones first. Column 2 says whether each was changed.
Table options_table(const Report& report, const Progress& progress = {});
/// The compiler's phases, longest first.
Table phases_table(const Report& report, const Progress& progress = {});
/// A row for each kind of file, present or not.
Table files_table(const Report& report, const Progress& progress = {});

}  // namespace tilescope
