#pragma once

#include "core/analysis/heat_map.h"
#include "core/runs/run.h"
#include "core/transfer/route.h"
#include "ui/charts/figure.h"

namespace packscope {

// A cell's id is its line and its column, with a space between.
Figure heatFigure(const HeatMap& map, const Run& run, const Route& route, const Theme& theme);

const Result& resultInCell(const HeatMap& map, const QString& id);

}  // namespace packscope
