#pragma once

#include "core/analysis/metric.h"

namespace packscope {

// For each result, whether no other of its contest is as good on both metrics and, beyond the noise,
// better on one.
std::vector<bool> onFrontier(const std::vector<Result>& results, Metric first, Metric second);

}  // namespace packscope
