#include "core/measuring/exclusive_timing.h"

#include <thread>

#include "core/os/scheduling.h"

namespace packscope {
namespace {

// The window's simulations, reading and saving run on these threads, and never wait for a sample.
bool helpersWorkDuring(const std::function<void()>& work) {
  const auto start = Clock::now();
  const Seconds before = helperThreadsTime();
  work();
  constexpr double noticeableShare = 0.05;
  return helperThreadsTime() - before > noticeableShare * Seconds(Clock::now() - start);
}

}  // namespace

bool ExclusiveTiming::awaitTurn() {
  const auto start = Clock::now();
  const auto after = [start](Seconds time) {
    return start + std::chrono::duration_cast<Clock::duration>(time);
  };
  const auto deadline = after(patience_ - waited_);
  while (helpersWereBusy_ && Clock::now() < deadline && !stop_.stop_requested())
    helpersWereBusy_ = helpersWorkDuring([] { std::this_thread::sleep_for(Seconds(0.005)); });
  bool taken = lock_.takeTurn(std::min(deadline, after(Seconds(0.5))), stop_);
  if (!taken && Clock::now() < deadline) {
    if (onLongWait_) onLongWait_();
    taken = lock_.takeTurn(deadline, stop_);
  }
  waited_ += Clock::now() - start;
  return taken;
}

bool ExclusiveTiming::run(const std::function<void()>& work) {
  const bool hasTurn = awaitTurn();
  helpersWereBusy_ = helpersWorkDuring(work);
  const bool wasAlone = hasTurn && !helpersWereBusy_ && !lock_.isAnotherSurveying();
  lock_.endTurn();
  return wasAlone;
}

}  // namespace packscope
