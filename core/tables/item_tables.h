#pragma once

#include "core/base/table.h"
#include "core/results/error_bound.h"

namespace packscope {

// From "item" to "missing_values".
Columns<Item> itemColumns();
Columns<Item> readableItemColumns();

// What the bound lets each item do.
Columns<DatasetItem> boundColumns(const ErrorBound& bound);
Columns<DatasetItem> readableBoundColumns(const ErrorBound& bound);

}  // namespace packscope
