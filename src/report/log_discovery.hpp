#pragma once

#include "tilescope/report/discovery.hpp"

// Finding SigmaStar reports, for discovery.cpp.
namespace tilescope {

/// A report for each model whose binary logs are in the folder.
std::vector<ReportFiles> logs_among(const Location& folder, const std::vector<FileInfo>& entries);

/// A report for each file in the folder that reads like the vendor's timeline JSON.
std::vector<ReportFiles> timelines_among(const Location& folder,
                                         const std::vector<FileInfo>& entries);

/// The report that `file` is a log or the timeline of, if it is one.
std::optional<ReportFiles> log_report_of(const Location& file, const FileInfo& info);

/// The model's name in the name of one of its logs.
std::string model_name_of(const ReportFiles& report);

}  // namespace tilescope
