#pragma once

#include "cli/commands.hpp"
#include "tilescope/report/report_request.hpp"
#include "tilescope/storage/ssh.hpp"

namespace tilescope::cli {

inline constexpr const char* program_name = "tilescope-cli";

struct Invocation {
  std::variant<std::monostate, Command, PairCommand, ManyCommand, SetCommand> command;
  ReportRequest report;
  /// The second report or baseline of a PairCommand.
  std::string other;
  /// Those of a ManyCommand or a SetCommand, after the first.
  std::vector<std::string> more_paths;
  /// The command reads a SigmaStar log's layers, if the report is one.
  bool reads_logs = false;
  std::string ssh_config;
  SshClientKind ssh_client = SshClientKind::Automatic;
  Format format = Format::Text;
  Options options;
};

/// What to do; or the exit status, once help or a mistake has been printed.
std::variant<Invocation, ExitStatus> parse_arguments(std::vector<std::string> arguments,
                                                     std::ostream& out, std::ostream& err);

}  // namespace tilescope::cli
