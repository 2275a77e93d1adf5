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

// Lossy ratios can be many times the lossless ones, which a linear axis would press flat.
inline bool isBestLogarithmic(Metric metric, bool hasLossyRows) {
  return hasLossyRows || infoOf(metric).usuallyLogarithmic();
}

PlotAxis axisFor(const AxisChoice& choice, const Route& route);
// A lossy result's bound and how far its values moved, for a tooltip.
QList<std::pair<QString, QString>> lossRows(const Result& result);
QString resultTooltip(const Result& result);

// `result` has both figures. Its key is the id.
PlotPoint pointOf(const Result& result, Metric x, Metric y, const Theme& theme);

// An entry for each codec, which can hide it. memcpy is a limit, and has none.
QList<LegendEntry> codecLegend(const std::vector<Result>& results, const QSet<QString>& hidden,
                               const Theme& theme);
// Those of the `hidden` names that leave out some of the `results`: "lz4, zstd 9".
QString namesLeftOut(const std::vector<Result>& results, const QSet<QString>& hidden);
std::vector<Result> withoutHidden(std::vector<Result> results, const QSet<QString>& hidden);
// Explains its whiskers and the signs of its points, if it has any.
QList<LegendEntry> keyToMarks(const Plot& plot, const Theme& theme);

}  // namespace packscope
