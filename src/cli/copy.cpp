#include "cli/commands.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/report_tables.hpp"
#include "tilescope/report/local_copy.hpp"

namespace tilescope::cli {

Result copy(const Request& request) {
  const std::string& folder = request.options.output_path;
  Json paths = Json::array();
  for (const ReportFile& file : request.report.files().files)
    paths.push_back(file.location.display_path());
  return {.fields = {{"folder", folder}, {"files_read", paths}},
          .rows_key = "files",
          .rows = data_of(
              copied_file_table(save_local_copy(request.report.files(), folder, request.progress))),
          .heading = "The report is in " + printable(folder) + ".\n"};
}

}  // namespace tilescope::cli
