#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "core/worker/worker.h"

namespace packscope {

// A worker ends with the thread that started it. This one has a thread of its own, so that it stays ready for
// callers whose threads come and go.
class KeptWorker {
 public:
  // Waits for its turn, and returns or throws what `task` does with the worker.
  template <class Task>
  auto run(Task task) {
    const auto turn =
        std::make_shared<std::packaged_task<std::invoke_result_t<Task, Worker&>(Worker&)>>(task);
    auto outcome = turn->get_future();
    post([turn](Worker& worker) { (*turn)(worker); });
    return outcome.get();
  }

 private:
  void post(std::function<void(Worker&)> task);
  void serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void(Worker&)>> tasks_;
  std::jthread thread_;
};

}  // namespace packscope
