#include "core/wire/crew.h"

#include "core/os/host.h"

namespace packscope::wire {

Crew::Crew(unsigned members) {
  for (size_t member = 0; member < members; ++member)
    members_.emplace_back([this, member](const std::stop_token& stop) { work(stop, member); });
}

std::future<void> Crew::start(Task task) {
  std::unique_lock lock(mutex_);
  std::future<void> done = tasks_.emplace_back(std::move(task)).get_future();
  lock.unlock();
  wake_.notify_one();
  return done;
}

void Crew::work(const std::stop_token& stop, size_t member) {
  lowerThreadPriority();  // The thread that feeds the link must not wait behind a codec.
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return !tasks_.empty(); }) && !stop.stop_requested()) {
    auto task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task(member);
    lock.lock();
  }
}

}  // namespace packscope::wire
