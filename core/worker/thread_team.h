#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace packscope {

// Threads that start a task together, again and again. They spin in between, because waking one from sleep
// can take longer than a short task, so a team should live only while it is timed.
class ThreadTeam {
 public:
  // The calling thread is member 0.
  ThreadTeam(size_t members, std::function<void(size_t member)> task);

  // Returns once all are done, and throws what one threw.
  void runOnce();

 private:
  void runAs(size_t member);

  std::function<void(size_t)> task_;
  std::vector<std::exception_ptr> failures_;
  std::atomic<size_t> started_ = 0;
  std::atomic<size_t> working_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace packscope
