#pragma once

#include <atomic>

#include "core/items/time_slot.h"

namespace packscope {

// It is no Error, since nothing is wrong with the input.
struct TooSlow {
  Seconds timeWanted;  // From the start of the slot.
};

// Gives up a pass over some bytes as soon as it is plain that it will not end within its slot.
class Forecast {
 public:
  Forecast(const TimeSlot& slot, uint64_t bytes) : slot_(slot), bytes_(bytes) {}

  // From any thread. Throws TooSlow.
  void noteDone(uint64_t bytes) {
    if (!slot_.isLimited() || bytes == 0) return;
    const double share = static_cast<double>(doneBytes_ += bytes) / static_cast<double>(bytes_);
    const Seconds spent = Clock::now() - start_;
    const Seconds wanted = start_ - slot_.start + spent / share;
    // The first bytes wait for a reader to start, and past the middle it is quicker to go on.
    if (spent > slot_.length() / 6 && share < 0.5 && wanted > slot_.length()) throw TooSlow{wanted};
  }

 private:
  TimeSlot slot_;
  uint64_t bytes_;
  std::atomic<uint64_t> doneBytes_ = 0;
  Clock::time_point start_ = Clock::now();
};

}  // namespace packscope
