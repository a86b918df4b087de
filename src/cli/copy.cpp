#include "cli/commands.hpp"
#include "tilescope/core/table_of.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/report/local_copy.hpp"

namespace tilescope::cli {

Result copy(const Request& request) {
  const std::string& folder = request.options.output_path;
  Json paths = Json::array();
  for (const ReportFile& file : request.report.files().files)
    paths.push_back(file.location.display_path());
  return {.fields = {{"folder", folder}, {"files_read", paths}},
          .rows_key = "files",
          .rows = TableOf(save_local_copy(request.report.files(), folder, request.progress))
                      .add("name", Unit::Text, &CopiedFile::name)
                      .add("bytes", Unit::Size, &CopiedFile::size_bytes)
                      .add("resumed_bytes", Unit::Size, &CopiedFile::resumed_bytes)
                      .table(),
          .heading = "The report is in " + printable(folder) + ".\n"};
}

}  // namespace tilescope::cli
