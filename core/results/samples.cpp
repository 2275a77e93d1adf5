#include "core/results/samples.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/base/units.h"

namespace packscope {
namespace {

constexpr double calmLimit = 0.12;
constexpr double intervalOfOne = 1.5;  // A shared core alone can halve a speed.

double clockOf(const TimingSample& sample) { return sample.pace.clockSeconds; }
double copyOf(const TimingSample& sample) { return sample.pace.copySeconds; }

double halfRangeOf(const std::vector<double>& values) {
  return (quantileOf(values, 0.95) - quantileOf(values, 0.05)) / 2;
}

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

double Samples::medianCopySeconds() const { return medianOf(valuesOf(counted, copyOf)); }

Sensitivity Samples::sensitivityOf(double Timing::*direction, uint64_t dataBytes,
                                   uint64_t memoryBytes) const {
  if (counted.empty()) return {};
  const double seconds = medianOf(valuesOf(counted, direction));
  // Tables of 2 MiB mostly stay in a core's own caches, and those of 8 MiB do not. A decoder that is far
  // quicker than its encoder has none.
  const double tables =
      std::clamp(std::log2(static_cast<double>(memoryBytes + 1) / (2 * MiB)) / 2, 0.0, 1.0) *
      std::min(1.0, seconds / medianOf(valuesOf(counted, &Timing::compress)));
  // A codec moves about twice the bytes that a copy does.
  const double moving =
      2 * medianCopySeconds() * static_cast<double>(dataBytes) / yardstickCopyBytes / seconds;
  return {1, std::clamp(moving, tables, 1.0), tables};
}

Estimate Samples::estimate(double Timing::*direction, const Sensitivity& sensitivity) const {
  const Estimate plain = packscope::estimate(valuesOf(counted, direction));
  if (counted.size() == 1) return estimateOfOne(plain.median);
  const auto allHave = [this](auto reading) {
    return std::ranges::all_of(counted, [&](const TimingSample& sample) { return reading(sample) > 0; });
  };
  const bool hasYardsticks = allHave(clockOf);
  const auto inClocks = [&](auto seconds) {
    return valuesOf(counted, [&](const TimingSample& sample) {
      return std::log(std::invoke(seconds, sample) / (hasYardsticks ? clockOf(sample) : 1));
    });
  };
  const double scatter =
      errorOfMedian(inClocks(direction), 0.025 + 0.02 * sensitivity.toMemory + 0.15 * medianDisturbance());
  // A run's samples all share the data's place in memory, and the neighbours in the last cache. Without
  // yardsticks they shared a worker too.
  const double sharedLuck = (hasYardsticks ? 0.015 : 0.06) + 0.06 * sensitivity.toEviction;
  // The machine's moves do not average out: a second run may meet any of them, and some that a few samples
  // missed.
  const double unseen = 0.05 * sensitivity.toClock / std::pow(counted.size(), 0.25);
  const auto logOfClock = [](const TimingSample& sample) { return std::log(clockOf(sample)); };
  const double fromPace =
      hasYardsticks ? medianDisturbance() + std::hypot(halfRangeOf(valuesOf(counted, logOfClock)), unseen) +
                          (allHave(copyOf) ? sensitivity.toMemory * halfRangeOf(inClocks(copyOf)) : 0)
                    : 0;
  const double width = std::min(std::hypot(scatter, sharedLuck) + fromPace, std::log1p(intervalOfOne));
  return {plain.median, plain.spread, std::expm1(width), false, std::min(fromPace, width / 1.1)};
}

Estimate estimateOfOne(double value) { return {value, 0, intervalOfOne, true}; }

}  // namespace packscope
