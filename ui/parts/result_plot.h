#pragma once

#include <QSet>

#include "core/analysis/metric.h"
#include "core/transfer/route.h"
#include "ui/charts/figure.h"

// Results as the parts of a chart.
namespace packscope {

struct AxisChoice {
  Metric metric;
  bool logarithmic = infoOf(metric).usuallyLogarithmic();
};

PlotAxis axisFor(const AxisChoice& choice, const Route& route);
QString resultTooltip(const Result& result);

// `result` has both figures. Its key is the id.
PlotPoint pointOf(const Result& result, Metric x, Metric y, const Theme& theme);

// An entry for each codec, which can hide it.
QList<LegendEntry> codecLegend(const std::vector<Result>& results, const QSet<QString>& hidden,
                               const Theme& theme);
// An entry that explains hollow points, if there are any.
QList<LegendEntry> provisionalLegend(const QList<Plot>& plots, const Theme& theme);

}  // namespace packscope
