#pragma once

#include "core/results/outcome.h"
#include "core/results/statistics.h"

// From samples to a figure that a second run confirms; docs/reference/method.md gives the reasons.
namespace packscope {

// About the logarithm of how much longer a codec takes, at worst, than on the calm machine.
double disturbanceOf(const Pace& pace, double calmCrowding);
bool isCalm(const Pace& pace, double calmCrowding);

// The samples of one row, or its pairs with a baseline.
struct Samples {
  std::vector<TimingSample> counted{};  // The calm ones or, for want of three, the least disturbed.
  std::vector<TimingSample> setAside{};
  double calmCrowding = 0;

  void add(const TimingSample& sample, const Pace& calm);

  size_t taken() const { return counted.size() + setAside.size(); }
  size_t countCalm() const;
  size_t countAlone() const;

  // Of the counted ones, of which there must be one.
  Estimate estimate(double Timing::*direction) const;
  double medianDisturbance() const;
  double medianClockSeconds() const;
};

// All that one sample, or none beside it, can say.
Estimate estimateOfOne(double value);

}  // namespace packscope
