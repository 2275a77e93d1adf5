#pragma once

#include "core/analysis/batch_sweep.h"
#include "core/analysis/heat_map.h"
#include "core/analysis/shortlist.h"
#include "core/base/table.h"
#include "core/runs/comparison.h"

namespace packscope {

// The columns that scripts rely on. docs/reference/columns.md is generated from them.
Table benchTable(const std::vector<Result>& results, const Shortlist& shortlist = {},
                 double linesPerSecond = usualLinesPerSecond);

// Fewer columns, rounded for people.
Table readableTable(const std::vector<Result>& results, const Shortlist& shortlist = {});

// Narrow enough for a page. A status other than ok follows the codec's name.
Table paperTable(const std::vector<Result>& results);

Table comparisonTable(const Comparison& comparison, const std::vector<Metric>& metrics = usuallyCompared);

// A row for each entry.
Table heatTable(const HeatMap& map);
// Laid out as the map is.
Table readableTable(const HeatMap& map);

}  // namespace packscope
