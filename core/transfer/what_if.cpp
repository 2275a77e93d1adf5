#include "core/transfer/what_if.h"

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

double secondsForVolume(const Study& study, const Lane& lane, double bytes) {
  const double scale = bytes / static_cast<double>(study.dataset->measuredBytes);
  if (study.dataset->isTrace()) return lane.seconds.median * scale;

  const auto secondsFor = [&](size_t repeats) {
    Workload workload{std::vector(repeats, lane.workload->steps[0]), lane.workload->chunkBytes};
    return simulateRemote(workload, *lane.coding, lane.row ? study.route.forCodec() : study.route);
  };
  const size_t repeats = 4 * buffersFor(study.route.threads) / lane.workload->chunkBytes.size() + 1;
  const double eachFurther = (secondsFor(2 * repeats) - secondsFor(repeats)) / static_cast<double>(repeats);
  return std::max(lane.seconds.median - eachFurther, 0.0) + eachFurther * scale;
}

}  // namespace packscope
