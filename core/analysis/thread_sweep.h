#pragma once

#include "core/analysis/metric.h"

// What more cores bring, with a context on each.
namespace packscope {

// Powers of two below `cores`, and that. At least two counts.
std::vector<unsigned> threadCountsFor(unsigned cores);

struct ThreadSweep {
  // One configuration's measured results, from the fewest threads to the most.
  using Series = std::vector<Result>;

  // `results` are all of one dataset. Those at another chunk size than the first with threads are left out.
  explicit ThreadSweep(const std::vector<Result>& results);

  // Over the series' first.
  static Estimate speedup(const Series& one, const Result& result, Metric speed);

  // From the fewest threads to the most, of each configuration that has both.
  struct Gain {
    RowKey from;
    RowKey to;
    Metric speed;
    std::vector<double> speedups{};
    std::optional<double> ofPlainCopy{};  // It shows how far memory keeps up.
    bool isProvisional = false;
    bool lacksWork = false;  // Some threads had no chunk or no core.
  };
  std::optional<Gain> gain(Metric speed) const;

  std::vector<Series> series;
};

}  // namespace packscope
