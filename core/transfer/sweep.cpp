#include "core/transfer/sweep.h"

#include <cmath>

#include "core/base/parallel.h"

namespace packscope {
namespace {

bool beats(double seconds, double other) { return seconds < other * (1 - 1e-9); }

double crossing(const Study& study, size_t below, size_t above, double low, double high) {
  while (high / low > 1.002) {
    const double middle = std::sqrt(low * high);
    const Route route = study.route.withBandwidth(middle);
    (beats(study.lanes[below].simulate(route), study.lanes[above].simulate(route)) ? low : high) = middle;
  }
  return low;
}

// Ends the last reign between two bandwidths, with any short ones that come before `next`'s.
void handOver(const Study& study, std::vector<Sweep::Reign>& reigns, size_t next, double low, double high) {
  const size_t last = reigns.back().lane;
  const double middle = crossing(study, last, next, low, high);
  const size_t between = winnerOn(study, study.route.withBandwidth(middle).link).lane;
  if (between != last && between != next && middle > low) {
    handOver(study, reigns, between, low, middle);
    if (middle * 1.002 < high) return handOver(study, reigns, next, middle * 1.002, high);
  }
  reigns.back().to = middle;
  reigns.push_back({middle, Sweep::highest, next});
}

}  // namespace

Sweep::Sweep(const Study& study) : seconds(study.lanes.size()) {
  constexpr int steps = 36;
  for (int step = 0; step <= steps; ++step)
    bandwidths.push_back(lowest * std::pow(highest / lowest, static_cast<double>(step) / steps));
  inParallel(seconds.size(), [&](size_t lane) {
    Route route = study.route;
    for (const double bandwidth : bandwidths) {
      route.link.bytesPerSecond = bandwidth;
      seconds[lane].push_back(study.lanes[lane].simulate(route));
    }
  });
  for (int step = 0; step <= steps; ++step) {
    size_t fastest = 0;
    for (size_t lane = 0; lane < seconds.size(); ++lane) {
      if (beats(seconds[lane][step], seconds[fastest][step])) fastest = lane;
    }
    if (reigns.empty()) reigns.push_back({lowest, highest, fastest});
    if (reigns.back().lane != fastest)
      handOver(study, reigns, fastest, bandwidths[step - 1], bandwidths[step]);
  }
}

Winner winnerOn(const Study& study, const Link& link) {
  Route route = study.route;
  route.link = link;
  const double raw = study.raw().simulate(route);
  Winner winner{0, raw, raw};
  for (size_t lane = 1; lane < study.lanes.size(); ++lane) {
    const double seconds = study.lanes[lane].simulate(route);
    if (beats(seconds, winner.seconds)) winner = {lane, seconds, raw};
  }
  return winner;
}

}  // namespace packscope
