#pragma once

#include "core/analysis/metric.h"
#include "core/base/table.h"
#include "core/runs/run.h"

namespace packscope {

// What changed from one run to another, in the rows that both have.
struct Comparison {
  struct Change {
    Result before;
    Result after;
    Metric metric;
    std::optional<double> fraction;  // Above 0 is better. None if `after` has no figures.
    bool withinNoise;
  };

  Comparison(const Run& before, const Run& after);

  // Beyond the noise and by more than `allowed`, or no longer working.
  static bool isRegression(const Change& change, double allowed);

  Table table() const;

  std::vector<Change> changes;
  std::vector<std::string> warnings;
};

}  // namespace packscope
