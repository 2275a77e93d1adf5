#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace packscope {

// A figure, and how far it can be trusted.
struct Estimate {
  double median = 0;
  double spread = 0;      // Half the interquartile range of its samples, as a fraction of the median.
  double interval = 0;    // A second run should find it within this fraction, as a factor either way.
  bool isSingle = false;  // It rests on one sample.
  double fromPace = 0;    // Of log(1 + interval), what is the machine's doing, as far as yardsticks tell.
  double least = 0;       // Where more is known, what it cannot be below.

  double low() const { return std::max(median / (1 + interval), least); }
  double high() const { return median * (1 + interval); }
  // The rest of log(1 + interval).
  double ownError() const { return std::log1p(interval) - fromPace; }
  // What it ranks by. One sample may be luck, so it counts at the `worse` end of its interval.
  double proven(double (Estimate::*worse)() const) const { return isSingle ? (this->*worse)() : median; }
  // A time as a speed, or a figure in another unit.
  Estimate at(double other) const { return {other, spread, interval, isSingle, fromPace}; }
};

double quantileOf(std::vector<double> values, double share);
inline double medianOf(std::vector<double> values) { return quantileOf(std::move(values), 0.5); }

// The median and the spread.
Estimate estimate(const std::vector<double>& samples);

// The one rule for every verdict: a figure is below another only if their intervals do not meet.
bool isSurelyLess(const Estimate& a, const Estimate& b);
inline bool tied(const Estimate& a, const Estimate& b) { return !isSurelyLess(a, b) && !isSurelyLess(b, a); }

// For times that follow each other.
Estimate operator+(const Estimate& a, const Estimate& b);

// Half the median's 95% confidence interval. A few values say little about their own deviation, so the
// usual one counts as three more.
double errorOfMedian(const std::vector<double>& values, double usualDeviation);

}  // namespace packscope
