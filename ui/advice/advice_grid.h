#pragma once

#include "ui/advice/advice.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// A row for each of its entries.
Grid adviceGrid(const AdvicePtr& advice);

}  // namespace packscope
