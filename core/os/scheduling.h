#pragma once

#include "core/base/units.h"

namespace packscope {

// For the calling thread and the processes that it starts.
void lowerThreadPriority();

// Has the calling thread's sleeps end on time, where the kernel would gather them with others.
void wakePunctually();

// Keeps the calling thread, and those that it starts, to one half of its cores.
void keepToHalfTheCores(bool upperHalf);

// Moves the calling thread to another of its cores that is as near to its memory, and leaves it free there.
void moveToNextCore();
int currentCore();

// The CPU time of the calling thread.
Seconds threadTime();

// Whether that many cores, the calling thread's among them, are found idle within a few milliseconds.
bool awaitIdleCores(int wanted);

// The CPU time of this process's threads, other than the calling one and the first.
Seconds helperThreadsTime();

// Tells for what share of the time other programs kept the calling thread from its core.
class LostTimeMeter {
 public:
  // Since it was made. It is 0 if the thread has waited of its own accord, since the two then look alike.
  double share() const;

 private:
  struct Usage {
    Usage();
    Clock::time_point wall = Clock::now();
    Seconds running;
    long waits = 0;
    long preemptions = 0;
  } start_;
};

}  // namespace packscope
