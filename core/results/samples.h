#pragma once

#include "core/results/outcome.h"
#include "core/results/statistics.h"

// From samples to a figure that a second run confirms; docs/reference/method.md gives the reasons.
namespace packscope {

// About the logarithm of how much longer a codec takes, at worst, than on the calm machine.
double disturbanceOf(const Pace& pace, double calmCrowding);
bool isCalm(const Pace& pace, double calmCrowding);

// How much a timing feels the machine's moods, each from 0 to 1. Pairs feel none of them.
struct Sensitivity {
  double toClock = 0;
  double toMemory = 0;
  double toEviction = 0;  // Of large tables, from the cache that the cores share.
};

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
  Estimate estimate(double Timing::*direction, const Sensitivity& sensitivity = {}) const;
  double medianDisturbance() const;
  double medianClockSeconds() const;
  double medianCopySeconds() const;
  // Of a codec that goes through `dataBytes`, with tables of `memoryBytes`.
  Sensitivity sensitivityOf(double Timing::*direction, uint64_t dataBytes, uint64_t memoryBytes) const;
};

// All that one sample, or none beside it, can say.
Estimate estimateOfOne(double value);

}  // namespace packscope
