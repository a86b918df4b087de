#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include "core/ranges.hpp"

namespace tilescope::cli {
namespace {

using commands::ExitStatus;
using commands::Request;

/// CLI11 only splits the arguments and writes the help. The options check their own values.
void collect(const OptionList& options, CLI::App& app, GivenOptions& given) {
  for (const CommandOption& option : options.all()) {
    std::string flags = "--" + option.name;
    for (const std::string& name : option.other_names)
      flags += (name.size() == 1 ? ",-" : ",--") + name;
    const auto note_flag = [&given, name = option.name] { given[name].emplace_back(); };
    const auto note_value = [&given, name = option.name](const std::string& value) {
      given[name].emplace_back(value);
    };
    CLI::Option* added = nullptr;
    if (option.value_name.empty()) {
      added = app.add_flag_callback(flags, note_flag, option.description);
    } else {
      added = app.add_option(flags, option.description)
                  ->type_name(option.value_name)
                  ->take_all()
                  ->each(note_value);
    }
    added->required(option.is_required);
    if (!option.heading.empty()) added->group(option.heading);
  }
}

/// Takes what follows -- out of the arguments, if their command runs another. No parser of ours may
/// read those.
std::vector<std::string> take_command_to_run(std::vector<std::string>& arguments) {
  const std::vector<commands::Command> all = commands::all_commands();
  const auto dashes = std::ranges::find(arguments, "--");
  for (auto argument = arguments.begin(); dashes != arguments.end() && argument != dashes;
       ++argument) {
    const auto command = std::ranges::find(all, *argument, &commands::Command::name);
    if (command == all.end()) continue;
    if (!command->runs_a_command) break;
    std::vector<std::string> words(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
    return words;
  }
  return {};
}

}  // namespace

std::variant<Invocation, ExitStatus> parse_arguments(std::vector<std::string> arguments,
                                                     const OpenOptions& defaults, std::ostream& out,
                                                     std::ostream& err) {
  CLI::App app("Answers questions about an IPU profiling report.", program_name);
  app.set_version_flag("--version", TILESCOPE_VERSION);
  app.footer(
      "Exit status: 0 done, 1 a check failed, 2 bad usage, 3 the report or the part asked for "
      "cannot be read.");
  app.require_subcommand(0, 1);
  Invocation invocation;
  GivenOptions given;
  // These may stand before the command too. It is the command's own that get their values.
  OptionList common;
  OpenOptions unused_options;
  std::optional<std::size_t> unused_threads;
  declare_common_options(common, unused_options, unused_threads);
  collect(common, app, given);
  app.add_flag("--clear-cache", invocation.clears_cache,
               "Remove the indexes, the unpacked archives and the parts of remote files");

  for (const std::string& word : take_command_to_run(arguments))
    given["command"].emplace_back(word);
  std::ranges::transform(arguments, arguments.begin(), long_form_of);
  // The vendor's scripts have no command.
  if (!arguments.empty() && arguments.front().starts_with('-') &&
      std::ranges::any_of(arguments, [](const std::string& argument) {
        return argument.starts_with("--core") || argument.starts_with("--ipu_log_file");
      }))
    arguments.insert(arguments.begin(), "layers");

  std::string path;
  std::vector<std::string> more_paths;
  std::map<const CLI::App*, std::unique_ptr<Request>> requests;
  for (const commands::Command& command : commands::all_commands()) {
    CLI::App* own = app.add_subcommand(command.name, command.description);
    // Declaring the options of all commands would take longer than a small report does.
    if (!has(arguments, command.name)) continue;
    own->add_option(
        "REPORT", path,
        "A report's folder, one of its files, or a folder above it; local, or [user@]host:path");
    if (const auto& more = command.more_inputs; more.name != nullptr) {
      CLI::Option* operand = own->add_option(more.name, more_paths, more.description);
      if (!more.repeats) operand->required()->expected(1)->allow_extra_args(false);
    }
    requests[own] = std::make_unique<Request>(command, defaults);
    collect(requests[own]->options(), *own, given);
  }

  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error, out, err) == 0 ? ExitStatus::Done : ExitStatus::BadUsage;
  }
  if (app.get_subcommands().empty()) {
    if (invocation.clears_cache) return invocation;
    err << app.help();
    return ExitStatus::BadUsage;
  }
  // An option after the command overrides the same one before it.
  for (const CommandOption& option : common.all()) {
    if (app.count("--" + option.name) > 0) given[option.name] = {given[option.name].back()};
  }
  std::vector<Request::Input> inputs{{path}};
  for (const std::string& other : more_paths) inputs.push_back({other});
  invocation.request = std::move(requests.at(app.get_subcommands().front()));
  invocation.request->take(std::move(inputs), given);
  return invocation;
}

}  // namespace tilescope::cli
