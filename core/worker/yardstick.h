#pragma once

#include <vector>

#include "core/base/units.h"
#include "core/results/outcome.h"

namespace packscope {

// Two fixed loops, timed beside a codec, that tell how the machine is doing. A reading takes 0.1 ms.
class Yardstick {
 public:
  Yardstick() { take(); }  // So that its memory is touched.

  void read();

  // Reads until the machine is as calm as `calm` was, trying one core after another, for a little while.
  void awaitCalm(const Pace& calm);

  // Of all that read() gave, and awaitCalm() ended on: the mean clock and the most crowding.
  Pace pace() const;
  // The best that any two readings in a row agree on.
  Pace calmest() const { return calmest_; }

 private:
  Pace take();

  std::vector<Pace> kept_;
  Pace last_;
  Pace calmest_;
};

// From the calmest readings of all jobs so far, the pace that counts as calm. Any thread may call it.
Pace learnCalmPace(const Pace& calmest = {});

}  // namespace packscope
