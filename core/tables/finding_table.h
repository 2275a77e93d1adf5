#pragma once

#include "core/base/table.h"
#include "core/explain/explanation.h"

namespace packscope {

// A row for each finding on each item, the largest saving first.
Table findingTable(const std::string& dataset, const Explanation& explanation);

}  // namespace packscope
