#include "python/long_call.hpp"

#include <algorithm>
#include <future>
#include <mutex>

#include "python/values.hpp"

namespace tilescope::python {
namespace {

constexpr std::chrono::milliseconds between_checks{50};

/// Where the work was when it last said so.
class LatestProgress {
 public:
  using Position = std::pair<std::string, double>;

  void set(std::string_view stage, double fraction) {
    const std::scoped_lock lock(mutex_);
    position_ = {std::string(stage), std::clamp(fraction, 0.0, 1.0)};
  }
  std::optional<Position> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(position_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::optional<Position> position_;
};

bool ends_soon(const std::future<void>& work) {
  const py::gil_scoped_release unlocked;
  return work.wait_for(between_checks) == std::future_status::ready;
}

}  // namespace

void run_long_call(const std::function<void(const Progress&)>& work) {
  std::stop_source stop;
  LatestProgress latest;
  const Progress progress(stop.get_token(), [&latest](std::string_view stage, double fraction) {
    latest.set(stage, fraction);
  });
  std::future<void> running = std::async(std::launch::async, [&] { work(progress); });
  py::object meter;
  try {
    while (!ends_soon(running)) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!meter) meter = py::module_::import("tilescope.progress").attr("Meter")();
      if (const auto position = latest.take())
        meter.attr("update")(text_of(position->first), position->second);
    }
  } catch (const py::error_already_set&) {
    stop.request_stop();
    {
      const py::gil_scoped_release unlocked;
      running.wait();
    }
    if (meter) meter.attr("close")();
    throw;
  }
  if (meter) meter.attr("close")();
  running.get();
}

}  // namespace tilescope::python
