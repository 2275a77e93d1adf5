#pragma once

#include "core/base/table.h"
#include "core/recommend/recommendation.h"

namespace packscope {

// The columns that scripts rely on. docs/reference/columns.md is generated from them.
Table recommendationTable(const Recommendation& found);

// The same for people, with the data as it is stored now as one more row.
Table readableTable(const Recommendation& found);

}  // namespace packscope
