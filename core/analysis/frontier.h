#pragma once

#include "core/analysis/metric.h"

namespace packscope {

// For each result, whether no other under its conditions is as good on both metrics and surely better on one.
std::vector<bool> onFrontier(const std::vector<Result>& results, Metric first, Metric second);

}  // namespace packscope
