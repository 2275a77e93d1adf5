#pragma once

#include "core/analysis/metric.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// Wide enough for the label of each of `rows`, with its bound.
GridColumn codecHeader(const auto& rows, auto labelOf) {
  size_t longest = 0;
  for (const auto& row : rows) longest = std::max(longest, std::invoke(labelOf, row).size());
  return {"Codec", std::clamp(static_cast<int>(longest) * 7 + 40, 104, 236), false};
}
GridCell codecCell(const Result& result);
GridCell dimensionCell(const RowKey& key, std::string_view column);
GridCell valueCell(const Result& result, Metric metric);

// The table under the Explore chart. A row's id is its result's key.
Grid resultGrid(const std::shared_ptr<const std::vector<Result>>& results);
// A narrow one, with the errors before the speeds.
Grid lossGrid(const std::shared_ptr<const std::vector<Result>>& results);

}  // namespace packscope
