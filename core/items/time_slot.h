#pragma once

#include <algorithm>

#include "core/base/units.h"

namespace packscope {

// The time that some reading has before it settles for a preview. By default it never ends. All processes
// share the clock.
struct TimeSlot {
  Clock::time_point start{};
  Clock::time_point end = Clock::time_point::max();

  static TimeSlot ofNext(Seconds length) {
    const Clock::time_point now = Clock::now();
    return {now, now + std::chrono::duration_cast<Clock::duration>(std::min(length, Seconds(1e9)))};
  }

  bool isLimited() const { return end != Clock::time_point::max(); }
  bool hasPassed() const { return isLimited() && Clock::now() >= end; }
  Seconds length() const { return end - start; }
  Seconds left() const { return std::max<Seconds>(end - Clock::now(), Seconds(0)); }

  // What is left of it, but at least a third: however late it is, less would not be worth a worse preview.
  TimeSlot rest() const { return isLimited() ? ofNext(std::max(left(), length() / 3)) : *this; }
  // From now until that share of it has passed.
  TimeSlot first(double share) const {
    return isLimited() ? ofNext(start + length() * share - Clock::now()) : *this;
  }
  // Until that share of the work is due. Skipping what is overdue spreads the rest over the whole. A slow
  // start alone makes nothing overdue.
  TimeSlot forWork(double share) const { return first((1 + 2 * share) / 3); }
};

}  // namespace packscope
