#include "core/results/statistics.h"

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
  const double spread = median > 0 ? (quantile(0.75) - quantile(0.25)) / 2 / median : 0;
  return {median, spread, spread};
}

bool isSurelyLess(const Estimate& a, const Estimate& b) {
  constexpr double rounding = 1e-9;
  return a.high() < b.low() * (1 - rounding);
}

Estimate operator+(const Estimate& a, const Estimate& b) {
  if (a.median == 0) return b;
  const double sum = a.median + b.median;
  return {sum, (a.median * a.spread + b.median * b.spread) / sum, (a.high() + b.high()) / sum - 1,
          a.isSingle || b.isSingle};
}

double relativeError(const Estimate& estimate, size_t samples) {
  constexpr double sigmasPerSpread = 1.483;
  constexpr double medianOverMeanError = 1.253;
  return medianOverMeanError * sigmasPerSpread * estimate.spread / std::sqrt(static_cast<double>(samples));
}

}  // namespace packscope
