#include "core/os/deadline.h"

#include <cmath>
#include <condition_variable>

namespace packscope {

void sleepUnlessStopped(Seconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

Deadline::Deadline(std::optional<Seconds> time, const std::stop_token& outer)
    : time_(time.value_or(Seconds(HUGE_VAL))), passOn_(outer, [this] { stop_.request_stop(); }) {
  if (time_.count() <= 0) stop_.request_stop();
  if (!time || hasPassed()) return;
  timer_ = std::jthread([this](const std::stop_token& done) {
    sleepUnlessStopped(std::min(time_, Seconds(1e9)), done);
    if (!done.stop_requested()) stop_.request_stop();
  });
}

}  // namespace packscope
