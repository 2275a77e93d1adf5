#include "core/transfer/sweep.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/os/parallel.h"

namespace packscope {
namespace {

// Raw wins unless the codec surely beats it, as everywhere.
bool isAhead(const Study& study, size_t lane, size_t other, const Route& route) {
  const size_t first = std::min(lane, other);
  const Estimate firstSeconds = study.lanes[first].secondsOn(route, true);
  const Estimate secondSeconds = study.lanes[std::max(lane, other)].secondsOn(route, true);
  const bool secondWins = first == 0
                              ? isSurelyLess(secondSeconds, firstSeconds)
                              : secondSeconds.proven(&Estimate::high) < firstSeconds.proven(&Estimate::high);
  return secondWins == (other == first);
}

double crossing(const Study& study, size_t below, size_t above, double low, double high) {
  while (high / low > 1.002) {
    const double middle = std::sqrt(low * high);
    (isAhead(study, below, above, study.route.withBandwidth(middle)) ? low : high) = middle;
  }
  return low;
}

// An interval costs a second replay, so only those that can still win get theirs.
Winner winnerGiven(const Study& study, const Route& route, const std::vector<double>& medians) {
  std::vector<size_t> order(medians.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t lane) { return medians[lane]; });
  std::vector<Estimate> seconds(medians.size(), {medians[0]});
  size_t winner = 0;
  for (const size_t lane : order) {
    if (medians[lane] >= seconds[winner].proven(&Estimate::high)) break;
    seconds[lane] = study.lanes[lane].secondsOn(route, true);
    winner = winnerAmong(seconds);
  }
  return {winner, medians[winner], medians[0]};
}

// Ends the last lead between two bandwidths, with any short ones that come before `next`'s.
void handOver(const Study& study, std::vector<Sweep::Lead>& leads, size_t next, double low, double high) {
  const size_t last = leads.back().lane;
  const double middle = crossing(study, last, next, low, high);
  const size_t between = winnerOn(study, study.route.withBandwidth(middle)).lane;
  if (between != last && between != next && middle > low) {
    handOver(study, leads, between, low, middle);
    if (middle * 1.002 < high) return handOver(study, leads, next, middle * 1.002, high);
  }
  leads.push_back({middle, std::exchange(leads.back().to, middle), next});
}

}  // namespace

Sweep::Sweep(const Study& study, std::span<const Link> others) : seconds(study.lanes.size()) {
  std::vector rates{study.route.link.bytesPerSecond};
  for (const Link& link : others) rates.push_back(link.bytesPerSecond);
  const double low = std::min(lowest, std::ranges::min(rates) / 2);
  const double high = std::max(highest, std::ranges::max(rates));
  constexpr int steps = 36;
  for (int step = 0; step <= steps; ++step)
    bandwidths.push_back(low * std::pow(high / low, static_cast<double>(step) / steps));
  inParallel(seconds.size(), [&](size_t lane) {
    Route route = study.route;
    for (const double bandwidth : bandwidths) {
      route.link.bytesPerSecond = bandwidth;
      seconds[lane].push_back(study.lanes[lane].simulate(route, {.mayTakeExcerpt = true}));
    }
  });
  for (int step = 0; step <= steps; ++step) {
    std::vector<double> medians;
    for (const std::vector<double>& curve : seconds) medians.push_back(curve[step]);
    const size_t fastest = winnerGiven(study, study.route.withBandwidth(bandwidths[step]), medians).lane;
    if (leads.empty()) leads.push_back({low, high, fastest});
    if (leads.back().lane != fastest) handOver(study, leads, fastest, bandwidths[step - 1], bandwidths[step]);
  }
}

Winner winnerOn(const Study& study, const Route& route, bool rawCounts) {
  std::vector<double> medians;
  for (const Lane& lane : study.lanes) medians.push_back(lane.simulate(route, {.mayTakeExcerpt = true}));
  if (!rawCounts) medians[0] = HUGE_VAL;
  return winnerGiven(study, route, medians);
}

}  // namespace packscope
