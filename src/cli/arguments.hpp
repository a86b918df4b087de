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
  std::optional<std::size_t> threads;
  bool no_index = false;
  bool clears_cache = false;
  Format format = Format::Text;
  Options options;
};

/// What to do; or the exit status, once help or a mistake has been printed.
std::variant<Invocation, ExitStatus> parse_arguments(std::vector<std::string> arguments,
                                                     std::ostream& out, std::ostream& err);

/// Sets what holds for the whole process: how to connect, and whether to keep an index.
void apply_common_options(const Invocation& invocation, bool may_ask);

}  // namespace tilescope::cli
