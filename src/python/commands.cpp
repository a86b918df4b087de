// The command line's commands, run for their data. Its own parser reads the arguments, so every
// command and option is here as soon as it is there.

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "cli/inputs.hpp"
#include "python/bindings.hpp"
#include "python/columns.hpp"
#include "python/long_call.hpp"
#include "tilescope/core/parallel.hpp"
#include "tilescope/report/index.hpp"

namespace tilescope::python {
namespace {

using cli::Json;

struct Answer {
  std::shared_ptr<cli::Inputs> inputs;
  /// Its fields have all that JSON has.
  cli::Result result;
};

cli::Invocation parse(const std::vector<std::string>& arguments) {
  std::ostringstream messages;
  auto parsed = cli::parse_arguments(arguments, messages, messages);
  auto* invocation = std::get_if<cli::Invocation>(&parsed);
  if (invocation == nullptr) {
    const std::string text = messages.str();
    throw cli::UsageError(text.substr(0, text.find('\n')));
  }
  invocation->format = cli::Format::Json;
  // It holds for later calls too, since they may run beside this one.
  if (invocation->threads) limit_threads(*invocation->threads);
  return std::move(*invocation);
}

void prepare_to_open(const cli::Invocation& invocation) {
  cli::apply_common_options(invocation, isatty(STDIN_FILENO) != 0);
}

OpenReport open_report(const std::vector<std::string>& arguments) {
  const cli::Invocation invocation = parse(arguments);
  prepare_to_open(invocation);
  return {long_call([&](const Progress& progress) {
    return cli::Inputs(invocation).open(invocation.report.path, progress);
  })};
}

Answer run_command(const std::vector<std::string>& arguments,
                   const std::vector<const OpenReport*>& already_open) {
  const cli::Invocation invocation = parse(arguments);
  std::vector<std::shared_ptr<const Report>> reports;
  reports.reserve(already_open.size());
  for (const OpenReport* open : already_open)
    reports.push_back(open != nullptr ? open->report : nullptr);
  if (std::holds_alternative<cli::ManyCommand>(invocation.command) || reports.empty() ||
      std::ranges::count(reports, nullptr) > 0)
    prepare_to_open(invocation);
  Answer answer{std::make_shared<cli::Inputs>(invocation, std::move(reports))};
  cli::Result& result = answer.result;
  result = long_call([&](const Progress& progress) { return answer.inputs->answer(progress); });
  if (result.file) {
    result.file->write(std::cout);
    if (!std::cout.flush()) throw_unreadable("standard output", "cannot be written");
  }
  if (!result.rows_key.empty()) result.fields[result.rows_key] = result.placeholder(result.rows);
  result.fields["warnings"] = result.warnings;
  return answer;
}

std::string dumped(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Cell cell_of(const Json& value) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  return value.get<std::string>();
}

/// Gives `table` the keys of the objects in `rows` that it lacks, or that hold lists.
Table with_keys_of(Table table, const std::shared_ptr<const Json>& rows) {
  table.row_count = rows->size();
  nlohmann::ordered_map<std::string, Json::value_t> kinds;
  for (const Json& row : *rows) {
    for (const auto& member : row.items()) {
      Json::value_t& kind = kinds[member.key()];
      if (member.value().is_structured()) kind = member.value().type();
    }
  }
  for (const auto& entry : kinds) {
    const std::string& key = entry.first;
    const auto has_key = [&key](const Column& column) {
      return column.key == key || column.key.starts_with(key + ".");
    };
    if (entry.second == Json::value_t::array) std::erase_if(table.columns, has_key);
    if (std::ranges::any_of(table.columns, has_key)) continue;
    const bool is_nested = entry.second != Json::value_t::null;
    const auto cell = [rows, key, is_nested](std::size_t row) {
      const Json value = (*rows)[row].value(key, Json());
      return is_nested && !value.is_null() ? Cell(dumped(value)) : cell_of(value);
    };
    table.columns.push_back({key, is_nested ? Unit::List : Unit::Text, cell, key});
  }
  return table;
}

/// `value` is a list of objects in the result's fields, or stands for one.
Table table_from(const cli::Result& result, const Json& value, Table known_columns) {
  Json rows = Json::array();
  if (value.is_binary()) {
    const cli::LazyArray& array = result.arrays.at(value.get_binary().subtype());
    if (const auto* table = std::get_if<Table>(&array)) return *table;
    const auto& elements = std::get<cli::LazyElements>(array);
    for (std::size_t row = 0; row < elements.count; ++row) rows.push_back(elements.element(row));
  } else if (value.is_array() && std::ranges::all_of(value, &Json::is_object)) {
    rows = value;
  } else {
    throw cli::UsageError("That part of the answer is not a list of rows.");
  }
  return with_keys_of(std::move(known_columns), std::make_shared<const Json>(std::move(rows)));
}

Table table_at(const cli::Result& result, const std::vector<std::string>& keys) {
  const std::string& fuller = result.fuller_rows_key;
  if (keys.empty() && fuller.empty()) return result.rows;
  if (keys.empty() || keys == std::vector{fuller})
    return table_from(result, result.fields.at(fuller), result.rows);
  const Json* value = &result.fields;
  for (const std::string& key : keys) {
    if (!value->contains(key)) throw py::key_error(key);
    value = &value->at(key);
  }
  return table_from(result, *value, {});
}

py::bytes json_at(const Answer& answer, const std::string& key) {
  if (!answer.result.fields.contains(key)) throw py::key_error(key);
  return long_call([&](const Progress&) {
    std::ostringstream text;
    cli::write_json(answer.result.fields.at(key), answer.result.arrays, text);
    return text.str();
  });
}

}  // namespace

void bind_commands(py::module_& module) {
  py::class_<Answer>(module, "Answer")
      .def("keys",
           [](const Answer& answer) {
             return list_of(answer.result.fields.items(),
                            [](const auto& member) { return member.key(); });
           })
      .def("json", json_at)
      .def("columns", [](const Answer& answer, const std::vector<std::string>& keys) {
        return columns_of(
            long_call([&](const Progress&) { return table_at(answer.result, keys); }));
      });
  module.def("open_report", open_report);
  module.def("run", run_command);
  module.def("clear_cache", clear_cache);
}

}  // namespace tilescope::python
