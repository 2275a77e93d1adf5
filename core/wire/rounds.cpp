#include "core/wire/rounds.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/results/row.h"

namespace packscope::wire {

const std::vector<Rounds::Round>& Rounds::counted() const {
  return alone_.size() >= std::min(samplesForOk, crowded_.size()) ? alone_ : crowded_;
}

double Rounds::typical(double Round::*seconds) const {
  std::vector<double> values(counted().size());
  std::ranges::transform(counted(), values.begin(), seconds);
  std::ranges::sort(values);
  const ptrdiff_t trimmed = (std::ssize(values) + 3) / 6;
  return std::accumulate(values.begin() + trimmed, values.end() - trimmed, 0.0) /
         static_cast<double>(std::ssize(values) - 2 * trimmed);
}

double Rounds::uncertainty() const {
  if (alone_.size() < samplesForOk) return HUGE_VAL;
  std::vector<double> errors;
  for (const Round& round : alone_)
    errors.push_back(std::log(round.predictedSeconds / round.measuredSeconds));
  return errorOfMedian(errors, 0.01);
}

// A few rounds can agree by luck, so they must agree closely.
bool Rounds::areEnough() const {
  return uncertainty() < std::min(0.04, 0.004 * static_cast<double>(alone_.size()));
}

bool Rounds::areDisturbed() const {
  constexpr double tooUncertain = 0.1;
  return alone_.size() < samplesForOk ? !crowded_.empty() : uncertainty() > tooUncertain;
}

}  // namespace packscope::wire
