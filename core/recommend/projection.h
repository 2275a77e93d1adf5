#pragma once

#include "core/transfer/study.h"

namespace packscope {

// Only the excerpt of a very long workload, with its chunks.
Workload thinned(const Workload& workload);

// The time on a route if every chunk of `workload` fared as all of them do in `row`.
double projectedSeconds(Row row, const Workload& workload, const Route& route);

}  // namespace packscope
