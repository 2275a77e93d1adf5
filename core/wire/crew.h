#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <thread>

namespace packscope::wire {

// Threads that take tasks in order. A task is told which of them runs it.
class Crew {
 public:
  using Task = std::function<void(size_t member)>;

  explicit Crew(unsigned members);

  // The future throws what the task threw.
  std::future<void> start(Task task);

 private:
  void work(const std::stop_token& stop, size_t member);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<std::packaged_task<void(size_t)>> tasks_;
  std::vector<std::jthread> members_;
};

}  // namespace packscope::wire
