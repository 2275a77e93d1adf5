#include "core/worker/thread_team.h"

#include <set>

#include "core/os/scheduling.h"

namespace packscope {

ThreadTeam::ThreadTeam(size_t members, std::function<void(size_t)> task)
    : task_(std::move(task)), failures_(members) {
  std::set<int> taken{currentCore()};
  for (size_t member = 1; member < members; ++member) {
    working_ = 1;
    threads_.emplace_back([this, member, &taken](const std::stop_token& stop) {
      // Left to itself, the kernel can keep two on one core for longer than a sample lasts.
      for (size_t tries = 0; tries <= member && !taken.insert(currentCore()).second; ++tries)
        moveToNextCore();
      working_ = 0;
      for (size_t done = 0; !stop.stop_requested(); std::this_thread::yield()) {
        if (started_ == done) continue;
        ++done;
        runAs(member);
      }
    });
    while (working_ > 0) std::this_thread::yield();
  }
}

void ThreadTeam::runOnce() {
  working_ = failures_.size();
  ++started_;
  runAs(0);
  while (working_ > 0) std::this_thread::yield();
  for (const std::exception_ptr& failure : failures_) {
    if (failure) std::rethrow_exception(failure);
  }
}

void ThreadTeam::runAs(size_t member) {
  try {
    task_(member);
  } catch (...) {
    failures_[member] = std::current_exception();
  }
  --working_;
}

}  // namespace packscope
