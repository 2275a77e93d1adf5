#include "ui/views/sweep.h"

#include "core/tables/result_tables.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/result_grid.h"
#include "ui/views/result_plot.h"

namespace packscope {

Plot seriesPlot(Plot axes, const std::vector<SweepSeries>& series, const QSet<QString>& hiddenNames,
                const Theme& theme,
                const std::function<PlotPoint(const SweepSeries&, const Result&)>& pointFor) {
  Plot plot = std::move(axes);
  plot.pointsEndLines = true;
  for (const SweepSeries& one : series) {
    const Spec& spec = one[0].spec;
    if (isHidden(hiddenNames, one[0]) || spec.isPlainCopy()) continue;
    PlotLine line{qt(one[0].label()), {}, theme.tinted(markerOf(*spec.codec, theme).color, 0.8), 1.4};
    line.drawFor(one[0].bound);
    for (const Result& result : one) {
      PlotPoint point = pointFor(one, result);
      point.interval.setX(0);
      point.prominent = &result == &one.back();
      if (!point.prominent) point.series = std::exchange(point.label, {});
      plot.points << point;
      line.values << point.value;
    }
    plot.lines << line;
  }
  plot.legend << keyToMarks(plot, theme);
  return plot;
}

Grid sweepGrid(const std::shared_ptr<const std::vector<SweepSeries>>& series,
               std::vector<ColumnOf<SweepLine>> columns) {
  using Of = const SweepLine&;
  const auto lines = std::make_shared<std::vector<SweepLine>>();
  for (const SweepSeries& one : *series) {
    for (const Result& result : one) lines->push_back({one, result});
  }
  columns.insert(columns.begin(), {codecHeader(*lines, [](Of line) { return line.result.label(); }),
                                   [](Of line) { return codecCell(line.result); }});
  columns.push_back({{"Note", 220, false, {}, true}, [](Of line) {
                       return GridCell{.text = qt(briefNoteOn(line.result)), .color = currentTheme().muted};
                     }});
  return gridOf<SweepLine>(
      lines, columns, [](Of line) { return qt(line.result.id()); },
      [keptAlive = series](Of line) { return resultTooltip(line.result); });
}

ViewResult sweepResult(const ResultsPtr& results, const ViewInput& input, const std::string& finding,
                       const QString& whyNone) {
  const bool isEarly = input.isMeasuring && !std::ranges::all_of(results->all, [](const Result& result) {
                         return result.status != Status::Pending && result.status != Status::Estimated;
                       });
  return {.verdict = finding.empty() ? whyNone : qt(about(*input.dataset, isEarly) + finding),
          .isEarly = isEarly,
          .whyEmpty = input.isLive ? QString() : whyNone,
          .finding = finding,
          .table = [results] { return benchTable(results->all); }};
}

}  // namespace packscope
