#include "core/transfer/what_if.h"

#include <algorithm>

#include <bit>

#include "core/transfer/sweep.h"

namespace packscope {

Turnaround::Turnaround(const Study& study) {
  for (const Lane& lane : study.lanes) {
    const double rate = lane.breakEvenBytesPerSecond;
    if (rate > (onSlowerLink ? onSlowerLink->breakEvenBytesPerSecond : 0)) onSlowerLink = &lane;
  }
  if (onSlowerLink && onSlowerLink->breakEvenBytesPerSecond >= study.route.link.bytesPerSecond)
    onSlowerLink = nullptr;

  Route route = study.route;
  for (route.threads = std::bit_ceil(route.threads + 1); route.threads <= mostThreads; route.threads *= 2) {
    const Winner winner = winnerOn(study, route);
    if (winner.rawSeconds / winner.seconds < Study::worthTheTrouble) continue;
    threads = route.threads;
    withThreads = &study.lanes[winner.lane];
    return;
  }
}

const Lane* usualLaneOf(const Study& study) {
  const Lane* best = study.bestCodec();
  // Where all lose, the one that loses least may only be the quickest to give up.
  if (!best || study.speedup(*best) >= 1) return best;
  return &*std::ranges::max_element(study.lanes.begin() + 1, study.lanes.end(), {},
                                    &Lane::breakEvenBytesPerSecond);
}

double volumeFactorOf(const Study& study) {
  const uint64_t volume = study.route.volumeBytes;
  return volume ? static_cast<double>(volume) / static_cast<double>(study.dataset->measuredBytes) : 1;
}

double secondsForVolume(const Study& study, const Lane& lane, double bytes) {
  const double scale = bytes / static_cast<double>(study.dataset->measuredBytes);
  if (study.dataset->isTrace() || study.route.volumeBytes) return lane.seconds.median * scale;
  Route route = study.route;
  route.volumeBytes = static_cast<uint64_t>(bytes);
  return lane.simulate(route, {.mayTakeExcerpt = true}) * scale;
}

}  // namespace packscope
