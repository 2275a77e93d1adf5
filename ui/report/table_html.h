#pragma once

#include "ui/report/html.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// Without the columns that are empty. A number's cell has the exact value to sort by.
Html tableHtml(const Grid& grid);

}  // namespace packscope
