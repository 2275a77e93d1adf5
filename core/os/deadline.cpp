#include "core/os/deadline.h"

#include <cmath>
#include <condition_variable>

namespace packscope {

Deadline::Deadline(std::optional<Seconds> time, const std::stop_token& outer)
    : time_(time.value_or(Seconds(HUGE_VAL))), passOn_(outer, [this] { stop_.request_stop(); }) {
  if (time_.count() <= 0) stop_.request_stop();
  if (!time || hasPassed()) return;
  timer_ = std::jthread([this](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, std::min(time_, Seconds(1e9)), [] { return false; });
    if (!done.stop_requested()) stop_.request_stop();
  });
}

}  // namespace packscope
