#include "formats/json_trace/events.hpp"

#include <fmt/core.h>

#include <istream>
#include <nlohmann/json.hpp>

#include "formats/file_checks.hpp"
#include "formats/json/non_finite.hpp"
#include "formats/text_file.hpp"

namespace tilescope::formats::json_trace {
namespace {

/// Gives a file's text as strict JSON in UTF-8.
class FileBuffer : public std::streambuf {
 public:
  FileBuffer(const File& file, const Progress& progress)
      : file_(file), progress_(progress), text_(file) {}

  [[nodiscard]] bool exhausted() const { return exhausted_; }

 protected:
  int_type underflow() override {
    constexpr std::size_t window_bytes = 1U << 18U;
    progress_.report("Reading the trace", text_.offset(), file_.size_bytes());
    window_ = text_.read(window_bytes);
    quoter_.quote(window_, text_.at_end());
    exhausted_ = window_.empty();
    setg(window_.data(), window_.data(), window_.data() + window_.size());
    return exhausted_ ? traits_type::eof() : traits_type::to_int_type(window_.front());
  }

 private:
  const File& file_;
  const Progress& progress_;
  TextReader text_;
  NonFiniteQuoter quoter_;
  bool exhausted_ = false;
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
  reject_placeholder(file, file.read_string(0, 32));
  FileBuffer buffer(file, progress);
  std::istream stream(&buffer);
  PathTracker tracker(listener);
  if (nlohmann::json::sax_parse(stream, &tracker)) return {};
  return buffer.exhausted() ? "is cut short" : tracker.problem();
}

}  // namespace tilescope::formats::json_trace
