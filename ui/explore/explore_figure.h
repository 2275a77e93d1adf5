#pragma once

#include <QSet>

#include "core/analysis/shortlist.h"
#include "core/runs/run.h"
#include "core/transfer/route.h"
#include "ui/charts/figure.h"

namespace packscope {

struct AxisChoice {
  Metric metric;
  bool logarithmic = infoOf(metric).usuallyLogarithmic;
};

struct ExploreOptions {
  AxisChoice x{Metric::CompressSpeed};
  AxisChoice y{Metric::Ratio};
  bool bothSpeeds = false;
  bool total = false;
  QSet<QString> hiddenCodecs{};
  Route route{};
  bool frontierOnly = false;
  Shortlist shortlist{};

  std::vector<AxisChoice> xAxes() const;
  Shortlist fullShortlist() const;
};

// The run's results or their totals, before and after the shortlist.
std::vector<Result> allResults(const Run& run, const ExploreOptions& options);
std::vector<Result> shownResults(const Run& run, const ExploreOptions& options);

// The scatter charts of `results`. A point's id is its result's key.
Figure exploreFigure(const Run& run, const std::vector<Result>& results, const ExploreOptions& options,
                     const Theme& theme);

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
