#include "core/results/statistics.h"

#include <algorithm>
#include <cmath>

namespace packscope {

double quantileOf(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - std::floor(position));
}

Estimate estimate(const std::vector<double>& samples) {
  const double median = medianOf(samples);
  return {median, median > 0 ? (quantileOf(samples, 0.75) - quantileOf(samples, 0.25)) / 2 / median : 0};
}

bool isSurelyLess(const Estimate& a, const Estimate& b) {
  constexpr double rounding = 1e-9;
  return a.high() < b.low() * (1 - rounding);
}

Estimate operator+(const Estimate& a, const Estimate& b) {
  if (a.median == 0) return b;
  const double sum = a.median + b.median;
  return {sum,
          (a.median * a.spread + b.median * b.spread) / sum,
          (a.high() + b.high()) / sum - 1,
          a.isSingle || b.isSingle,
          std::min(a.fromPace, b.fromPace),
          a.low() + b.low()};
}

double errorOfMedian(const std::vector<double>& values, double usualDeviation) {
  const auto count = static_cast<double>(values.size());
  std::vector<double> distances = values;
  for (const double median = medianOf(values); double& distance : distances)
    distance = std::abs(distance - median);
  // The usual factor from a median distance to a normal deviation, with its correction for few values.
  const double seen = 1.4826 * medianOf(distances) * count / (count - 0.8);
  constexpr double usualWeight = 3;
  const double freedom = usualWeight + count - 1;
  const double variance =
      (usualWeight * usualDeviation * usualDeviation + (count - 1) * seen * seen) / freedom;
  const double student = 1.96 + 2.8 / freedom;
  constexpr double medianOverMeanError = 1.253;
  return student * medianOverMeanError * std::sqrt(variance / count);
}

}  // namespace packscope
