#pragma once

#include <exception>
#include <functional>
#include <stop_token>
#include <string_view>
#include <utility>

namespace tilescope {

/// Thrown out of any long operation whose Progress was asked to stop.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// Passed to long operations, which report through it and stop when it says so.
/// The default one reports to nobody and never stops.
class Progress {
 public:
  /// Called on the working thread, with a fraction from 0 to 1.
  using Listener = std::function<void(std::string_view stage, double fraction)>;

  Progress() = default;
  explicit Progress(std::stop_token stop, Listener listener = {})
      : stop_(std::move(stop)), listener_(std::move(listener)) {}

  [[nodiscard]] bool cancelled() const { return stop_.stop_requested(); }
  void throw_if_cancelled() const {
    if (cancelled()) throw Cancelled();
  }
  [[nodiscard]] const std::stop_token& stop_token() const { return stop_; }
  void notify(std::string_view stage, double fraction) const {
    if (listener_) listener_(stage, fraction);
  }
  /// Also a point at which the operation can be cancelled.
  template <typename Done, typename Total>
  void report(std::string_view stage, Done done, Total total) const {
    if (total > 0) notify(stage, static_cast<double>(done) / static_cast<double>(total));
    throw_if_cancelled();
  }

 private:
  std::stop_token stop_;
  Listener listener_;
};

}  // namespace tilescope
