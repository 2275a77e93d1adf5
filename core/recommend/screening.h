#pragma once

#include "core/recommend/recommendation.h"

namespace packscope {

// Small pieces from all over a dataset, each a message. A dataset that is small itself is its own.
DatasetPtr screeningSample(const DatasetPtr& dataset);

// Only the excerpt of a very long workload, with its chunks.
Workload thinned(const Workload& workload);

// The time on a route if every chunk of `workload` fared as the sample did in `row`, at its quickest.
double projectedSeconds(const Row& row, const Workload& workload, const Route& route);

// A configuration on the sample.
struct Scored {
  Row row;
  double seconds;
  double shortfall;  // Against the requirements.

  // A sample is too rough to rule out one that misses by little.
  std::pair<double, double> rank() const { return {shortfall < 1.3 ? 0 : shortfall, seconds}; }
};

// Of `screened`, which is in order of rank: about `count` of the best, and the best on slower and faster
// links, which mark where the answer ends. The most promising come first.
std::vector<Row> finalistsAmong(const std::vector<Scored>& screened, size_t count, const Question& question,
                                const Workload& workload);

}  // namespace packscope
