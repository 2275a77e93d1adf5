#pragma once

#include "core/analysis/metric.h"
#include "ui/tables/grid_model.h"

namespace packscope {

GridCell codecCell(const Result& result);
GridCell chunkCell(const Result& result);
GridCell threadsCell(const Result& result);
GridCell valueCell(const Result& result, Metric metric);

// The table under the Explore chart. A row's id is its result's key.
Grid resultGrid(const std::shared_ptr<const std::vector<Result>>& results);

}  // namespace packscope
