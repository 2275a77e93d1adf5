#include "core/explain/error_tally.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace packscope {

double ErrorTally::unit() const { return bound > 0 ? std::max(bound, DBL_MIN) : 1; }

void ErrorTally::take(std::span<const double> errors) {
  const double perUnit = 1 / unit();
  constexpr double middle = bins / 2.0;
  double sum = 0;
  double squares = 0;
  double furthest = largest;
  uint64_t count = 0;
  for (const double error : errors) {
    if (std::isnan(error)) continue;
    const double share = error * perUnit;
    sum += share;
    squares += share * share;
    furthest = std::max(furthest, std::abs(error));
    ++count;
    ++histogram[static_cast<int>(std::clamp((share + 1) * middle, 0.0, bins - 1.0))];
  }
  sum_ += sum;
  squares_ += squares;
  largest = furthest;
  values += count;
}

void ErrorTally::add(const ErrorTally& other) {
  sum_ += other.sum_;
  squares_ += other.squares_;
  largest = std::max(largest, other.largest);
  values += other.values;
  for (size_t i = 0; i < bins; ++i) histogram[i] += other.histogram[i];
}

double ErrorTally::bias() const { return values ? sum_ / static_cast<double>(values) * unit() : 0; }

double ErrorTally::rms() const {
  return values ? std::sqrt(squares_ / static_cast<double>(values)) * unit() : 0;
}

}  // namespace packscope
