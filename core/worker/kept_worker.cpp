#include "core/worker/kept_worker.h"

namespace packscope {

void KeptWorker::post(std::function<void(Worker&)> task) {
  const std::lock_guard lock(mutex_);
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
  tasks_.push_back(std::move(task));
  posted_.notify_one();
}

void KeptWorker::serve(const std::stop_token& stop) {
  Worker worker;
  for (std::unique_lock lock(mutex_); posted_.wait(lock, stop, [this] { return !tasks_.empty(); });
       lock.lock()) {
    const std::function task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task(worker);
  }
}

}  // namespace packscope
