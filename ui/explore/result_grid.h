#pragma once

#include "core/analysis/result.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// The table under the Explore chart. A row's id is its result's key.
Grid resultGrid(const std::shared_ptr<const std::vector<Result>>& results);

}  // namespace packscope
