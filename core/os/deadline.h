#pragma once

#include <functional>
#include <optional>
#include <thread>

#include "core/base/units.h"

namespace packscope {

void sleepUnlessStopped(Seconds time, const std::stop_token& stop);

// A stop that comes when the time is up, or when an outer one does.
class Deadline {
 public:
  Deadline(std::optional<Seconds> time, const std::stop_token& outer);

  std::stop_token token() const { return stop_.get_token(); }
  bool hasPassed() const { return stop_.stop_requested(); }
  Seconds left() const { return std::max<Seconds>(time_ - (Clock::now() - start_), Seconds(0)); }

 private:
  Clock::time_point start_ = Clock::now();
  Seconds time_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> passOn_;
  std::jthread timer_;
};

}  // namespace packscope
