#pragma once

#include "core/analysis/result.h"
#include "core/base/table.h"

namespace packscope {

// The columns that scripts rely on; docs/command-line.md lists them.
Table benchTable(const std::vector<Result>& results);

// Fewer columns, rounded for people.
Table readableTable(const std::vector<Result>& results);

}  // namespace packscope
