#pragma once

#include "core/analysis/metric.h"
#include "core/runs/run.h"
#include "ui/charts/figure.h"
#include "ui/models/workbench.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// What a sweep's results show. A point's or a row's id is its result's key.
class SweepView {
 public:
  virtual ~SweepView() = default;

  virtual bool hasResults() const = 0;
  virtual std::string verdict(Metric speed) const = 0;  // Empty until a codec has two points.
  virtual Figure figure(const Run& run, Metric speed, const QSet<QString>& hiddenCodecs,
                        const Theme& theme) const = 0;
  virtual Grid grid() const = 0;
};

struct SweepKind {
  QString title;
  QString shortName;  // For its widgets' names.
  QString lead;       // Before the choice of a speed.
  QString allLevelsName;
  QString whileTooFew;
  QString ifSavedHasOne;
  std::function<std::vector<RowKey>(const Workbench&, const DatasetPtr&, const std::vector<Spec>&)> plan;
  std::function<std::shared_ptr<const SweepView>(const Dataset&, const std::vector<Result>&)> view;
};

SweepKind chunkSizeSweep();
SweepKind threadSweep();

// A line through each series, with its name at the last point. `pointFor` places a result of a series.
Plot seriesPlot(Plot axes, const std::vector<std::vector<Result>>& series, const QSet<QString>& hiddenCodecs,
                const Theme& theme,
                const std::function<PlotPoint(const std::vector<Result>&, const Result&)>& pointFor);

}  // namespace packscope
