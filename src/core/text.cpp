#include "tilescope/core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "core/byte_units.hpp"

namespace tilescope {
namespace {

std::atomic<bool> decimal_units = false;

std::string three_digits(double value, std::string_view unit) {
  const double size = std::abs(value);
  const int decimals = (size < 99.95 ? 1 : 0) + (size < 9.995 ? 1 : 0);
  return fmt::format("{:.{}f} {}", value, decimals, unit);
}

/// In the first of `units` that keeps it below `base`.
std::string scaled(std::int64_t number, double base, const std::array<const char*, 4>& units) {
  double value = static_cast<double>(number) / base;
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && std::abs(value) >= base - 0.5; ++unit) value /= base;
  return three_digits(value, units.at(unit));
}

struct CodePoint {
  char32_t value = 0;
  /// 0 when the text does not start with valid UTF-8.
  std::size_t length = 0;
};

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xc2 || lead > 0xf4) return {};
  const std::size_t length = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  if (text.size() < length) return {};
  char32_t value = lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0U) != 0x80) return {};
    value = (value << 6U) | (next & 0x3fU);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xd800 && value <= 0xdfff;
  if (value < smallest.at(length) || value > 0x10ffff || surrogate) return {};
  return {value, length};
}

bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

}  // namespace

std::string format_count(std::int64_t count) {
  std::string digits = std::to_string(count);
  const std::size_t first = count < 0 ? 1 : 0;
  for (std::size_t at = digits.size(); at > first + 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string format_count(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string format_rounded(std::int64_t count) {
  return count > -1000 && count < 1000 ? std::to_string(count)
                                       : scaled(count, 1000, {"k", "M", "G", "T"});
}

bool decimal_byte_units() {
  return decimal_units;
}

void set_decimal_byte_units(bool decimal) {
  decimal_units = decimal;
}

std::string format_bytes(Bytes bytes) {
  if (decimal_units && std::abs(bytes) >= 1000)
    return scaled(bytes, 1000, {"kB", "MB", "GB", "TB"});
  return bytes > -1024 && bytes < 1024 ? format_count(bytes) + " B"
                                       : scaled(bytes, 1024, {"KiB", "MiB", "GiB", "TiB"});
}

std::string format_bytes_exact(Bytes bytes) {
  std::string exact = format_count(bytes, "byte");
  if (bytes <= -1024 || bytes >= 1024) exact += " (" + format_bytes(bytes) + ")";
  return exact;
}

std::string format_microseconds(std::int64_t microseconds) {
  if (microseconds < 1000) return fmt::format("{} µs", microseconds);
  const double milliseconds = static_cast<double>(microseconds) / 1000;
  return milliseconds < 999.5 ? three_digits(milliseconds, "ms")
                              : three_digits(milliseconds / 1000, "s");
}

std::string format_seconds(double seconds) {
  const double microseconds = seconds * 1e6;
  if (microseconds < 100) return fmt::format("{:.3g} µs", microseconds);
  return format_microseconds(std::llround(microseconds));
}

std::string format_clock(double clock_hz) {
  return format_count(std::llround(clock_hz / 1e6)) + " MHz";
}

std::string format_duration(Cycles cycles, std::optional<double> clock_hz) {
  constexpr Cycles least_rounded = 10'000;
  if (clock_hz > 0) return format_seconds(static_cast<double>(cycles) / *clock_hz);
  if (std::abs(cycles) < least_rounded) return format_count(cycles, "cycle");
  return format_rounded(cycles) + " cycles";
}

std::string printable(std::string_view text) {
  // Most text is printable ASCII throughout, and is copied at once.
  const auto* const end_of_ascii =
      std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; });
  std::string result(text.begin(), end_of_ascii);
  text.remove_prefix(result.size());
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    if (point.length == 0 || (point.length == 1 && is_control(point.value))) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (is_control(point.value)) {
      result += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(point.value));
    } else {
      result += text.substr(0, point.length);
    }
    text.remove_prefix(std::max<std::size_t>(point.length, 1));
  }
  return result;
}

std::string csv_field(std::string_view text) {
  std::string field = printable(text);
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos &&
      std::string_view("=+-@").find(field[first]) != std::string_view::npos) {
    field.insert(0, 1, '\'');
  }
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string format_cycles(Cycles cycles, std::optional<double> clock_hz) {
  std::string text = format_count(cycles, "cycle");
  if (!clock_hz) return text;
  return fmt::format("{} ({})", text, format_seconds(static_cast<double>(cycles) / *clock_hz));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool contains_ignoring_case(std::string_view text, std::string_view needle) {
  return needle.empty() || !std::ranges::search(text, needle, {}, lower, lower).empty();
}

}  // namespace tilescope
