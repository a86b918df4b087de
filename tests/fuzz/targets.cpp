#include "fuzz/targets.hpp"

#include <array>
#include <numeric>

#include "formats/profile/blobs.hpp"
#include "fuzz/edited_profile.hpp"
#include "fuzz/questions.hpp"
#include "present/insights/insights.hpp"
#include "report/baseline_file.hpp"
#include "report/poplar/poplar_report.hpp"
#include "report/sigmastar/sigmastar_report.hpp"
#include "storage/page_prefetcher.hpp"
#include "storage/ssh/address.hpp"
#include "storage/ssh/sftp_packets.hpp"
#include "support/made_up_logs.hpp"
#include "tilescope/storage/ssh.hpp"

namespace tilescope::fuzz {
namespace {

template <typename Value>
bool has_part(const Report& report,
              const Part<Value>& (PoplarReport::*part)(const Progress&) const) {
  return report.kind() == ReportKind::Poplar && (report.poplar().*part)({});
}

template <typename Value>
bool has_part(const Report& report,
              const Part<Value>& (SigmaStarReport::*part)(const Progress&) const) {
  return report.kind() == ReportKind::SigmaStar && (report.sigmastar().*part)({});
}

/// Whether the files are a report that has `part`.
template <typename Read>
bool has_part(const Files& files, Read part, std::size_t seed = 0) {
  const std::optional<Report> report = open_files(files, seed % 2 == 0 ? "37X" : "36X");
  if (!report) return false;
  // These have no target of their own.
  has_part(*report, &PoplarReport::framework_info);
  has_part(*report, &SigmaStarReport::printouts);
  const bool read = has_part(*report, part);
  if (read || report->target() || !report->files().notes.empty()) ask_questions(*report, seed);
  return read;
}

/// The same, when the input is the file `name` beside `others`.
template <typename Read>
bool reads(std::string_view input, const char* name, Read part, Files others = {}) {
  others[name] = input;
  return has_part(others, part);
}

Files three_layers() {
  return {{"m_core0.bin", test::encode_log({{19, 0}, {19, 50}, {19, 90}, {19, 200}})}};
}

bool blobs(std::string_view input) {
  namespace profile = formats::profile;
  try {
    profile::decode_varints(input);
    const profile::Values values = profile::decode_run_lengths(input, 6000);
    const std::size_t first = values.size() / 3;
    if (profile::sum_run_lengths(input, values.size(), first, values.size()) !=
        std::reduce(values.begin() + static_cast<std::ptrdiff_t>(first), values.end()))
      throw std::logic_error("a list and its sum disagree");
    profile::RunDecoder decoder;
    profile::Values from_runs;
    for (const auto [tiles, value] : decoder.decode(input, values.size()))
      from_runs.insert(from_runs.end(), tiles, value);
    if (from_runs != values) throw std::logic_error("a list and its runs disagree");
    return true;
  } catch (const profile::BlobError&) {
    return false;
  }
}

bool profile(std::string_view input) {
  return has_part(edited_sample(input), &PoplarReport::tile_memory, input.size());
}

bool baseline(std::string_view input) {
  const Location file =
      memory_folder({{"baseline.json", std::string(input)}}).child("baseline.json");
  answers([&] { is_baseline(file); });
  return answers([&] { ask_for_differences(Subject(read_baseline(file))); });
}

bool compile_log(std::string_view input) {
  try {
    find_reports(memory_folder({{"train.log", std::string(input)}}).child("train.log"));
  } catch (const FailedCompilation& failed) {
    return !explain_errors(investigate_failure(failed, {}, {})).empty();
  } catch (const Unavailable&) {
    return false;
  }
  return false;
}

bool core_log(std::string_view input) {
  return has_part({{"m_core0.bin", std::string(input)},
                   {"m_core1.bin", std::string(input.substr(input.size() / 32 * 16))}},
                  &SigmaStarReport::layer_log, input.size());
}

/// The input is the header and then the graph, without the unused bytes between them.
bool offline_model(std::string_view input) {
  constexpr std::size_t header_bytes = 512;
  std::string image(input.substr(0, header_bytes));
  if (input.size() > header_bytes) {
    image.resize(8192);
    image.append(input.substr(header_bytes));
  }
  return reads(image, "m.img", &SigmaStarReport::layer_types, three_layers());
}

/// What comes from a server, or names one.
bool remote(std::string_view input) {
  namespace sftp = storage::sftp;
  struct Sink : storage::Prefetching {
    void prefetch(std::span<const std::uint64_t> /*offsets*/) const override {}
  };
  const Sink sink;
  storage::PagePrefetcher prefetcher(&sink);
  for (const std::uint64_t page : {0U, 1U, 2U, 3U, 4U}) prefetcher.note(page * input.size(), input);
  bool read = answers([&] {
    if (const auto address = SshAddress::parse(input))
      SshAddress::parse(address->text_with(address->path));
  });
  for (const auto type :
       {sftp::Type::Status, sftp::Type::Data, sftp::Type::Names, sftp::Type::Attributes}) {
    const sftp::Reply reply{type, std::string(input)};
    try {
      if (type == sftp::Type::Status) answers([&] { reply.require_ok("path", "action"); });
      if (type == sftp::Type::Data) std::ignore = reply.text();
      if (type == sftp::Type::Names) read = !reply.names().empty() || read;
      if (type == sftp::Type::Attributes) std::ignore = reply.attributes();
    } catch (const ConnectionError&) {
      continue;
    }
  }
  return read;
}

using Input = std::string_view;

constexpr std::array all{
    Target{"blobs", blobs},
    Target{"profile", profile},
    Target{"debug_info",
           [](Input input) { return reads(input, "debug.cbor", &PoplarReport::debug_contexts); }},
    Target{"json_trace",
           [](Input input) { return reads(input, "execution.json", &PoplarReport::trace); }},
    Target{"tensor_map",
           [](Input input) {
             return reads(input, "tensor_map.json", &PoplarReport::tensor_map,
                          {{"framework.json", std::string(input)}});
           }},
    Target{"graph",
           [](Input input) {
             return reads(input, "serialized_graph.capnp", &PoplarReport::serialized_graph);
           }},
    Target{"archive",
           [](Input input) { return reads(input, "archive.a", &PoplarReport::archive); }},
    Target{"baseline", baseline},
    Target{"compile_log", compile_log},
    Target{"core_log", core_log},
    Target{"layer_json",
           [](Input input) { return reads(input, "log.json", &SigmaStarReport::layer_log); }},
    Target{"model",
           [](Input input) {
             return reads(input, "fixed.sim", &SigmaStarReport::layer_types, three_layers());
           }},
    Target{"offline_model", offline_model},
    Target{"console",
           [](Input input) {
             return reads(input, "console.txt", &SigmaStarReport::layer_types, three_layers());
           }},
    Target{"remote", remote}};

}  // namespace

std::span<const Target> targets() {
  return all;
}

}  // namespace tilescope::fuzz
