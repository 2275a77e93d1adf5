#pragma once

#include "core/wire/messages.h"

namespace packscope::wire {

struct MeasuredLink {
  Link link;
  unsigned sharedCores = 0;  // If both ends run on this machine, each on half of them.
};

// The transfer model's time for a script, on a route without a GPU. `row` is null for raw.
double predictSeconds(const Script& script, const Row* row, const MeasuredLink& measured, const Hello& hello);

}  // namespace packscope::wire
