#pragma once

#include <functional>

#include "core/os/timing_lock.h"

namespace packscope {

// Has timed work wait until this Packscope's other threads and every other Packscope are idle.
class ExclusiveTiming {
 public:
  // It waits for `patience` in all, and after that no more. `onLongWait` is for the user's sake.
  ExclusiveTiming(Seconds patience, std::stop_token stop, std::function<void()> onLongWait = {})
      : patience_(patience), stop_(std::move(stop)), onLongWait_(std::move(onLongWait)) {}

  // Returns whether `work` really was alone.
  bool run(const std::function<void()>& work);

  Seconds waited() const { return waited_; }

 private:
  bool awaitTurn();

  Seconds patience_;
  std::stop_token stop_;
  std::function<void()> onLongWait_;
  TimingLock lock_;
  Seconds waited_{0};
  bool helpersWereBusy_ = true;
};

}  // namespace packscope
