#pragma once

#include "core/transfer/study.h"

namespace packscope {

// What it would take for a codec to beat raw, where none does.
struct Turnaround {
  explicit Turnaround(const Study& study);

  unsigned threads = 0;  // The fewest, of 2, 4, 8 and so on; 0 if none is enough.
  const Lane* withThreads = nullptr;
  const Lane* onSlowerLink =
      nullptr;  // The one with the highest break-even, if that is below the link's rate.
};

// The codec that is shown beside raw until the user picks another. Null if none was measured.
const Lane* usualLaneOf(const Study& study);

// A study's times and bytes are the dataset's share of the route's volume. This makes them the volume's; it
// is 1 without one.
double volumeFactorOf(const Study& study);

// The time for `bytes` of data like the study's. A trace repeats; other data goes on at the rate that it
// settles to, without paying for latency and for filling the pipeline again.
double secondsForVolume(const Study& study, const Lane& lane, double bytes);

}  // namespace packscope
