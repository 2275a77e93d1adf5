#pragma once

#include "core/transfer/study.h"

namespace packscope {

// Small pieces from all over a dataset, each a message. A dataset that is small itself is its own.
DatasetPtr screeningSample(const DatasetPtr& dataset);

// Only the excerpt of a very long workload, with its chunks.
Workload thinned(const Workload& workload);

// The time on a route if every chunk of `workload` fared as the sample did in `row`, at its quickest.
double projectedSeconds(const Row& row, const Workload& workload, const Route& route);

}  // namespace packscope
