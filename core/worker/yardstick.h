#pragma once

#include <span>
#include <vector>

#include "core/base/units.h"
#include "core/results/outcome.h"

namespace packscope {

// Fixed loops, timed beside a codec, that tell how the machine is doing. A reading takes 0.1 ms.
class Yardstick {
 public:
  Yardstick() { take(); }  // So that its memory is touched.

  void read();

  // Times a copy within the start of `scratch`. The other loops fit the first-level cache, and cannot see who
  // else uses the last one.
  static constexpr size_t scratchBytes = 2 * yardstickCopyBytes;
  void readMemory(std::span<uint8_t> scratch);

  // Reads until the machine is as calm as `calm` was, trying one core after another, for a little while.
  void awaitCalm(const Pace& calm);

  // Of all that read() gave, and awaitCalm() ended on: the mean clock and copy, and the most crowding.
  Pace pace() const;
  // The best that any two readings in a row agree on.
  Pace calmest() const { return calmest_; }

 private:
  Pace take();

  std::vector<Pace> kept_;
  std::vector<double> copySeconds_;
  Pace last_;
  Pace calmest_;
};

// From the calmest readings of all jobs so far, the pace that counts as calm. Any thread may call it.
Pace learnCalmPace(const Pace& calmest = {});

}  // namespace packscope
