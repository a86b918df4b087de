#include "formats/json_trace/events.hpp"

#include <fmt/core.h>

#include <istream>
#include <nlohmann/json.hpp>

#include "formats/file_checks.hpp"

namespace tilescope::formats::json_trace {
namespace {

/// Gives a file's bytes. UTF-16 is narrowed to UTF-8, with '?' for what is outside its basic plane.
class FileBuffer : public std::streambuf {
 public:
  FileBuffer(const File& file, std::string_view head, const Progress& progress)
      : file_(file),
        progress_(progress),
        little_endian_(head.starts_with("\xff\xfe")),
        wide_(little_endian_ || head.starts_with("\xfe\xff")) {}

  [[nodiscard]] bool exhausted() const { return exhausted_; }

 protected:
  int_type underflow() override {
    constexpr std::size_t window_bytes = 1U << 18U;
    progress_.report("Reading the trace", offset_, file_.size_bytes());
    window_ = file_.read_string(offset_, window_bytes);
    offset_ += window_.size();
    if (wide_) narrow();
    exhausted_ = window_.empty();
    setg(window_.data(), window_.data(), window_.data() + window_.size());
    return exhausted_ ? traits_type::eof() : traits_type::to_int_type(window_.front());
  }

 private:
  void narrow() {
    std::string text;
    for (std::size_t at = 0; at + 1 < window_.size(); at += 2) {
      const auto byte = [&](bool high) -> unsigned {
        return static_cast<unsigned char>(window_[at + (high == little_endian_ ? 1 : 0)]);
      };
      const unsigned unit =
          byte(true) >= 0xd8 && byte(true) <= 0xdf ? '?' : (byte(true) << 8U) | byte(false);
      if (unit >= 0x800) text += static_cast<char>(0xe0U | (unit >> 12U));
      if (unit >= 0x80)
        text += static_cast<char>((unit >= 0x800 ? 0x80U : 0xc0U) | ((unit >> 6U) & 0x3fU));
      text += static_cast<char>(unit >= 0x80 ? 0x80U | (unit & 0x3fU) : unit);
    }
    window_ = std::move(text);
  }

  const File& file_;
  const Progress& progress_;
  bool little_endian_;
  bool wide_;
  bool exhausted_ = false;
  std::uint64_t offset_ = 0;
  std::string window_;
};

class PathTracker final : public nlohmann::json::json_sax_t {
 public:
  explicit PathTracker(Listener& listener) : listener_(listener) {}

  [[nodiscard]] const std::string& problem() const { return problem_; }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool number_integer(number_integer_t value) override {
    return number_float(static_cast<double>(value), {});
  }
  bool number_unsigned(number_unsigned_t value) override {
    return number_float(static_cast<double>(value), {});
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    listener_.on_number(path_, value);
    return true;
  }
  bool string(string_t& value) override {
    listener_.on_text(path_, value);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return enter(""); }
  bool start_array(std::size_t /*size*/) override { return enter("[]/"); }
  bool key(string_t& name) override {
    path_.resize(starts_.back());
    path_.append(name).push_back('/');
    return true;
  }
  bool end_array() override {
    path_.resize(starts_.back());
    starts_.pop_back();
    return true;
  }
  bool end_object() override {
    end_array();
    listener_.on_object_end(path_);
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    problem_ = fmt::format("is not valid JSON (byte {})", position);
    return false;
  }

 private:
  bool enter(const char* mark) {
    constexpr std::size_t deepest_nesting = 200;
    starts_.push_back(path_.size());
    path_ += mark;
    if (starts_.size() > deepest_nesting)
      problem_ = fmt::format("is nested more than {} deep", deepest_nesting);
    return problem_.empty();
  }

  Listener& listener_;
  std::string path_;
  std::vector<std::size_t> starts_;
  std::string problem_;
};

}  // namespace

std::string stream_json(const File& file, Listener& listener, const Progress& progress) {
  const std::string head = file.read_string(0, 32);
  reject_placeholder(file, head);
  FileBuffer buffer(file, head, progress);
  std::istream stream(&buffer);
  PathTracker tracker(listener);
  if (nlohmann::json::sax_parse(stream, &tracker)) return {};
  return buffer.exhausted() ? "is cut short" : tracker.problem();
}

}  // namespace tilescope::formats::json_trace
