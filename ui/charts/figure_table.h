#pragma once

#include "core/base/table.h"
#include "ui/charts/figure.h"

namespace packscope {

// Exactly what `figure` draws: a row for each point, corner of a line, box, level and image.
Table drawnTable(const Figure& figure);

}  // namespace packscope
