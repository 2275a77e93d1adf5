#pragma once

#include <vector>

namespace packscope {

// A figure, and how far it can be trusted.
struct Estimate {
  double median = 0;
  double spread = 0;      // Half the interquartile range of its samples, as a fraction of the median.
  double interval = 0;    // A second run should find it within this fraction, as a factor either way.
  bool isSingle = false;  // It rests on one sample.

  double low() const { return median / (1 + interval); }
  double high() const { return median * (1 + interval); }
  // What it ranks by. One sample may be luck, so it counts at the `worse` end of its interval.
  double proven(double (Estimate::*worse)() const) const { return isSingle ? (this->*worse)() : median; }
  // A time as a speed, or a figure in another unit.
  Estimate at(double other) const { return {other, spread, interval, isSingle}; }
};

Estimate estimate(std::vector<double> samples);

// The one rule for every verdict: a figure is below another only if their intervals do not meet.
bool isSurelyLess(const Estimate& a, const Estimate& b);
inline bool tied(const Estimate& a, const Estimate& b) { return !isSurelyLess(a, b) && !isSurelyLess(b, a); }

// For times that follow each other.
Estimate operator+(const Estimate& a, const Estimate& b);

// The median's standard error as a fraction of it, for normal noise.
double relativeError(const Estimate& estimate, std::size_t samples);

}  // namespace packscope
