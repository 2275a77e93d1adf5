#pragma once

#include "core/results/row.h"

namespace packscope {

// How the machine behaved during all the samples of a run.
struct Steadiness {
  explicit Steadiness(const std::vector<Row>& rows);

  enum class Cause { None, SharedCore, OtherPrograms, Packscope, Clock, Memory };
  Cause cause = Cause::None;  // The main one, if the machine was not steady.

  size_t samples = 0;  // Those that have yardsticks.
  size_t disturbed = 0;
  size_t rowsNeverCalm = 0;  // Their figures rest on disturbed samples.
  double clockRange = 0;     // How far the clock's speed moved, as a fraction.
  double memoryRange = 0;    // The same for a copy of memory, beyond what the clock explains.
};

}  // namespace packscope
