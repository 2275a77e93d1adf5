#pragma once

#include "core/analysis/metric.h"

namespace packscope {

// The best on a metric, then those that tie with it. memcpy does not compete.
struct Leaders {
  Leaders(const std::vector<Result>& results, Metric metric);

  Metric metric;
  std::vector<Result> all;
  bool isEarly = false;  // The first has one sample, which wins nothing on speed.
};

// The smallest, the fastest of those that shrink the data, and the best on the link if they have times on it.
// `results` are under the same conditions.
std::vector<Leaders> leadersOf(const std::vector<Result>& results);

}  // namespace packscope
