#include <algorithm>
#include <charconv>

#include "formats/sigmastar/console_text.hpp"
#include "formats/sigmastar/sigmastar.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::formats::sigmastar {
namespace {

/// Logging slows the run that these measure.
constexpr auto measured_keys =
    std::to_array<std::string_view>({"invoke time", "ipu time", "bandwidth"});
constexpr auto other_keys =
    std::to_array<std::string_view>({"variable size", "work_mode", "batch mode", "setting batch",
                                     "suggest batch", "offline img version", "offline model "});

bool starts_with_any(std::string_view text, std::span<const std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [text](std::string_view start) { return text.starts_with(start); });
}

/// Empty when another unit follows, since its size is not known.
std::optional<Bytes> parse_bytes(std::string_view text) {
  const bool hex = text.starts_with("0x");
  Bytes bytes = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (hex ? 2 : 0), text.data() + text.size(), bytes, hex ? 16 : 10);
  const std::string unit = lower_case(trimmed({end, text.data() + text.size()}));
  return error == std::errc() && bytes > 0 &&
                 (unit.empty() || unit == "b" || unit.starts_with("byte"))
             ? std::optional(bytes)
             : std::nullopt;
}

class Parser {
 public:
  void read(std::string_view line) {
    constexpr std::string_view size_key = "total_size=";
    if (const std::size_t at = line.find(size_key); at != std::string_view::npos) {
      logging_ = true;
      // Later lines, about IPUs that are not there, hold junk.
      const std::string_view rest = line.substr(at + size_key.size());
      if (!log_buffer_bytes_) log_buffer_bytes_ = parse_bytes(rest.substr(0, rest.find(' ')));
    }
    if (line.find("ctrl0 log to") != std::string_view::npos) logging_ = true;
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return;
    const std::string key(trimmed(line.substr(0, colon)));
    const std::string value(trimmed(line.substr(colon + 1)));
    const std::string lower = lower_case(key);
    if (starts_with_any(lower, measured_keys) || starts_with_any(lower, other_keys)) {
      add_field({key, value, starts_with_any(lower, measured_keys)}, lower);
    } else if (value.empty() && key.ends_with(')') && key.find('(') != std::string::npos) {
      add_heading(key, lower);
    } else if (!models_.empty() && !models_.back().tensors.empty()) {
      ModelPrintout::Tensor& tensor = models_.back().tensors.back();
      for (const auto& [name, field] : {std::pair("name", &tensor.name),
                                        {"dtype", &tensor.type},
                                        {"shape", &tensor.shape},
                                        {"size", &tensor.size}}) {
        if (lower == name && field->empty()) *field = value;
      }
    }
  }

  std::vector<ModelPrintout> finish(const std::string& file) {
    std::erase_if(models_, [](const ModelPrintout& model) {
      return model.fields.empty() && model.tensors.empty();
    });
    for (ModelPrintout& model : models_) {
      model.file = file;
      model.log_buffer_bytes = log_buffer_bytes_;
      for (ModelPrintout::Field& field : model.fields)
        field.unreliable = field.unreliable && logging_;
    }
    return std::move(models_);
  }

 private:
  void add_field(ModelPrintout::Field field, std::string_view lower) {
    constexpr std::size_t most_fields = 64;
    // show_img_info.py prints its fields before the model's name.
    if (models_.empty() || models_.back().fields.size() == most_fields ||
        lower == "offline img version" ||
        std::ranges::count(models_.back().fields, field.name, &ModelPrintout::Field::name) > 0)
      models_.emplace_back();
    if (lower == "variable size" || lower.ends_with("variable buffer size"))
      models_.back().variable_buffer_bytes = parse_bytes(field.value);
    models_.back().fields.push_back(std::move(field));
  }

  void add_heading(const std::string& key, std::string_view lower) {
    const bool is_tensor = lower.starts_with("input(") || lower.starts_with("output(");
    if (models_.empty() ||
        (!is_tensor && (!models_.back().model.empty() || !models_.back().tensors.empty())))
      models_.emplace_back();
    if (is_tensor) {
      models_.back().tensors.push_back({key});
    } else {
      models_.back().model = trimmed(std::string_view(key).substr(0, key.rfind('(')));
    }
  }

  std::vector<ModelPrintout> models_;
  std::optional<Bytes> log_buffer_bytes_;
  bool logging_ = false;
};

}  // namespace

std::vector<ModelPrintout> read_printout(const File& file) {
  Parser parser;
  for (const std::string& line : read_console_lines(file)) parser.read(line);
  return parser.finish(file.display_path());
}

}  // namespace tilescope::formats::sigmastar
