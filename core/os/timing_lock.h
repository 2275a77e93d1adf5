#pragma once

#include <stop_token>

#include "core/base/units.h"
#include "core/os/descriptor.h"

namespace packscope {

// How the Packscopes on one machine keep out of each other's samples, through a file in the temporary
// folder. What it holds ends with it, and so with a crash too. Without that file it keeps nobody waiting.
class TimingLock {
 public:
  TimingLock();

  // Holds the turn to time, once no other has it and none is surveying. False if that did not come by
  // `deadline`. Those that wait take turns.
  bool takeTurn(Clock::time_point deadline, const std::stop_token& stop);
  void endTurn();

  // Others start no sample from now on. One under way has until `deadline` to end.
  void startSurvey(Clock::time_point deadline, const std::stop_token& stop);
  bool isAnotherSurveying() const;

 private:
  Descriptor file_;
};

}  // namespace packscope
