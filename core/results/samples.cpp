#include "core/results/samples.h"

#include <algorithm>
#include <cmath>

namespace packscope {
namespace {

constexpr double calmLimit = 0.12;
constexpr double intervalOfOne = 1.5;  // A shared core alone can halve a speed.

double clockOf(const TimingSample& sample) { return sample.pace.clockSeconds; }

std::vector<double> valuesOf(const std::vector<TimingSample>& samples, auto of) {
  std::vector<double> values(samples.size());
  std::ranges::transform(samples, values.begin(), of);
  return values;
}

}  // namespace

double disturbanceOf(const Pace& pace, double calmCrowding) {
  const double crowded =
      pace.crowding > calmCrowding && calmCrowding > 0 ? std::log(pace.crowding / calmCrowding) : 0;
  // Lost time is left out of a timing, but the other program has been through the caches.
  return crowded + 0.3 * pace.lostShare + (pace.isBesidePackscope ? calmLimit : 0);
}

bool isCalm(const Pace& pace, double calmCrowding) { return disturbanceOf(pace, calmCrowding) < calmLimit; }

void Samples::add(const TimingSample& sample, const Pace& calm) {
  if (calm.crowding > 0) calmCrowding = calm.crowding;
  counted.push_back(sample);
  counted.insert(counted.end(), setAside.begin(), setAside.end());
  const auto disturbance = [this](const TimingSample& one) { return disturbanceOf(one.pace, calmCrowding); };
  std::vector<double> levels = valuesOf(counted, disturbance);
  std::ranges::sort(levels);
  // Two calm ones decide a median of three. With fewer, those that are disturbed alike stay together.
  const double limit = levels.size() < 3       ? HUGE_VAL
                       : levels[1] < calmLimit ? std::max(calmLimit, levels[2])
                                               : levels[2] + calmLimit;
  const auto disturbed = std::stable_partition(
      counted.begin(), counted.end(), [&](const TimingSample& one) { return disturbance(one) <= limit; });
  setAside.assign(disturbed, counted.end());
  counted.erase(disturbed, counted.end());
}

size_t Samples::countCalm() const {
  return std::ranges::count_if(
      counted, [this](const TimingSample& sample) { return isCalm(sample.pace, calmCrowding); });
}

size_t Samples::countAlone() const {
  const auto isAlone = [](const TimingSample& sample) { return !sample.pace.isBesidePackscope; };
  return std::ranges::count_if(counted, isAlone) + std::ranges::count_if(setAside, isAlone);
}

double Samples::medianDisturbance() const {
  const double median = medianOf(valuesOf(
      counted, [this](const TimingSample& sample) { return disturbanceOf(sample.pace, calmCrowding); }));
  return median < calmLimit ? median / 8 : median;  // Below that it is mostly the yardstick's own noise.
}

double Samples::medianClockSeconds() const { return medianOf(valuesOf(counted, clockOf)); }

Estimate Samples::estimate(double Timing::*direction) const {
  const Estimate plain = packscope::estimate(valuesOf(counted, direction));
  if (counted.size() == 1) return estimateOfOne(plain.median);
  const bool hasYardsticks =
      std::ranges::all_of(counted, [](const TimingSample& sample) { return clockOf(sample) > 0; });
  const double scatter =
      errorOfMedian(valuesOf(counted,
                             [&](const TimingSample& sample) {
                               return std::log(sample.*direction / (hasYardsticks ? clockOf(sample) : 1));
                             }),
                    0.03 + 0.15 * medianDisturbance());
  // A run's samples all share the data's place in memory. Without yardsticks they shared a worker too.
  const double sharedLuck = hasYardsticks ? 0.015 : 0.06;
  // The clock's moves do not average out: a second run may meet any of them.
  const std::vector<double> clocks = valuesOf(counted, clockOf);
  const double fromPace =
      hasYardsticks ? medianDisturbance() + std::log(quantileOf(clocks, 0.95) / quantileOf(clocks, 0.05)) / 2
                    : 0;
  const double width = std::min(std::hypot(scatter, sharedLuck) + fromPace, std::log1p(intervalOfOne));
  return {plain.median, plain.spread, std::expm1(width), false, std::min(fromPace, width / 1.1)};
}

Estimate estimateOfOne(double value) { return {value, 0, intervalOfOne, true}; }

}  // namespace packscope
