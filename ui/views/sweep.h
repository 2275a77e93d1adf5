#pragma once

#include "ui/views/view.h"

// What the views of chunk size and of threads share. A point's or a row's id is its result's key.
namespace packscope {

using SweepSeries = std::vector<Result>;

// A line through each series, with its name at the last point. `pointFor` places a result of a series.
Plot seriesPlot(Plot axes, const std::vector<SweepSeries>& series, const QSet<QString>& hiddenNames,
                const Theme& theme,
                const std::function<PlotPoint(const SweepSeries&, const Result&)>& pointFor);

struct SweepLine {
  const SweepSeries& series;
  const Result& result;
};

// A row for each result, with `columns` between its codec and its note.
Grid sweepGrid(const std::shared_ptr<const std::vector<SweepSeries>>& series,
               std::vector<ColumnOf<SweepLine>> columns);

// Without its figure and grid. Until there is a finding it says `whyNone`.
ViewResult sweepResult(const ResultsPtr& results, const ViewInput& input, const std::string& finding,
                       const QString& whyNone);

}  // namespace packscope
