#include "core/measuring/statistics.h"

#include <algorithm>
#include <cmath>

namespace packscope {

Estimate estimate(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<size_t>(position);
    return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)],
                     position - std::floor(position));
  };
  const double median = quantile(0.5);
  return {median, median > 0 ? (quantile(0.75) - quantile(0.25)) / 2 / median : 0};
}

bool tied(const Estimate& a, const Estimate& b) {
  return std::abs(a.median - b.median) <= a.noise() + b.noise();
}

Estimate operator+(const Estimate& a, const Estimate& b) {
  const double sum = a.median + b.median;
  return {sum, sum > 0 ? (a.noise() + b.noise()) / sum : 0};
}

double relativeError(const Estimate& estimate, size_t samples) {
  constexpr double sigmasPerSpread = 1.483;
  constexpr double medianOverMeanError = 1.253;
  return medianOverMeanError * sigmasPerSpread * estimate.spread / std::sqrt(static_cast<double>(samples));
}

}  // namespace packscope
