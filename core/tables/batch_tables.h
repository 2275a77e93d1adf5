#pragma once

#include "core/analysis/batch_sweep.h"
#include "core/base/table.h"

namespace packscope {

// For bench's CSV. They are empty for a row that is not of lines.
Columns<Result> delayColumns(double linesPerSecond);

// A line for each configuration, with its ratio and its delay in each size of batch.
Table readableTable(const BatchSweep& sweep);

}  // namespace packscope
