#pragma once

#include "tilescope/report/discovery.hpp"

// Finding SigmaStar reports, for discovery.cpp.
namespace tilescope {

/// A report for each model whose binary logs are in the folder.
std::vector<ReportFiles> logs_among(const Location& folder, const std::vector<FileInfo>& entries);

/// A report for each file in the folder that reads like the vendor's timeline JSON.
std::vector<ReportFiles> timelines_among(const Location& folder,
                                         const std::vector<FileInfo>& entries);

/// Also for the name of a copy, such as "model_log_core0 (1).bin".
std::optional<FileKind> log_kind_by_name(const std::string& name);

/// The report that `file`, a log or a timeline, is read in. `entries` are those of its folder.
ReportFiles log_report_of(const ReportFile& file, const std::vector<FileInfo>& entries);

/// The model's name in the name of one of its logs.
std::string model_name_of(const ReportFiles& report);

}  // namespace tilescope
