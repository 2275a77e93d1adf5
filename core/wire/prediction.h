#pragma once

#include "core/wire/messages.h"

namespace packscope::wire {

struct MeasuredLink {
  Link link;
  double burstBytes = 0;     // What a shaper lets through at once after a pause.
  unsigned sharedCores = 0;  // If both ends run on this machine, each on half of them.
};

// The transfer model's time for a script, without bus, kernel or application. `row` is null for raw.
double predictSeconds(const Script& script, const Row* row, const MeasuredLink& measured, const Hello& hello);

}  // namespace packscope::wire
