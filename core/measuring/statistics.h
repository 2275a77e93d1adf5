#pragma once

#include <vector>

namespace packscope {

// A median, and half the interquartile range as a fraction of it.
struct Estimate {
  double median = 0;
  double spread = 0;

  double noise() const { return median * spread; }
};

Estimate estimate(std::vector<double> samples);

// Results closer than their noise are a tie.
bool tied(const Estimate& a, const Estimate& b);

// For times that follow each other.
Estimate operator+(const Estimate& a, const Estimate& b);

// The median's standard error as a fraction of it, for normal noise.
double relativeError(const Estimate& estimate, std::size_t samples);

}  // namespace packscope
