#include "app/tensor/in_order.h"

#include <atomic>
#include <condition_variable>
#include <thread>
#include <vector>

#include "core/base/units.h"
#include "core/os/host.h"

namespace packscope::pst {
namespace {

class Turns {
 public:
  Turns(unsigned threads, const std::function<std::unique_ptr<Lane>()>& createLane)
      : threads_(threads), createLane_(createLane) {}

  void run() {
    serve(0);
    // The first lane ends only when no more can start.
    for (std::thread& helper : helpers_) helper.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static std::exception_ptr failureOf(const auto& step) try {
    step();
    return {};
  } catch (...) {
    return std::current_exception();
  }

  bool hasRoomFor(size_t lane) const {
    return lane < threads_ &&
           (lane == 0 || (lane + 1) * laneBytes_ <= std::min(thisMachine().memoryBytes / 4, 2 * GiB));
  }

  void serve(size_t number) {
    std::unique_ptr<Lane> lane;
    while (true) {
      std::unique_lock taking(taking_);
      if (isOver_ || !hasRoomFor(number)) return;
      const uint64_t turn = taken_++;
      bool hasMore = false;
      std::exception_ptr failure = failureOf([&] {
        if (!lane) lane = createLane_();
        hasMore = lane->take();
        laneBytes_ = std::max(laneBytes_, lane->memoryBytes());
      });
      if (!hasMore) {
        isOver_ = true;
      } else if (const size_t next = helpers_.size() + 1; hasRoomFor(next)) {
        if (failureOf([&] { helpers_.emplace_back(&Turns::serve, this, next); })) threads_ = next;
      }
      taking.unlock();

      if (!failure) failure = failureOf([&] { lane->work(); });

      std::unique_lock finishing(finishing_);
      turnEnded_.wait(finishing, [&] { return finished_ == turn; });
      if (!failure_) failure_ = failure ? failure : failureOf([&] { lane->finish(); });
      if (failure_) isOver_ = true;
      ++finished_;
      finishing.unlock();
      turnEnded_.notify_all();
    }
  }

  size_t threads_;
  const std::function<std::unique_ptr<Lane>()>& createLane_;
  std::atomic<bool> isOver_ = false;

  std::mutex taking_;
  uint64_t taken_ = 0;
  uint64_t laneBytes_ = 0;
  std::vector<std::thread> helpers_;

  std::mutex finishing_;
  std::condition_variable turnEnded_;
  uint64_t finished_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void runInOrder(unsigned threads, const std::function<std::unique_ptr<Lane>()>& createLane) {
  Turns(threads, createLane).run();
}

}  // namespace packscope::pst
