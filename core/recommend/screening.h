#pragma once

#include "core/transfer/study.h"

namespace packscope {

// Small pieces from all over a dataset, each a message. A dataset that is small itself is its own.
DatasetPtr screeningSample(const DatasetPtr& dataset);

// The time on a route if every chunk of `workload` fared as the sample did in `row`.
double projectedSeconds(const Row& row, const Workload& workload, const Route& route);

}  // namespace packscope
