#include <cmath>

#include "core/analysis/batch_sweep.h"
#include "core/analysis/chunk_sweep.h"
#include "core/base/text.h"
#include "core/tables/result_tables.h"
#include "core/words/batch_words.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/lane_plot.h"
#include "ui/views/result_grid.h"
#include "ui/views/result_plot.h"
#include "ui/views/sweep.h"

namespace packscope {
namespace {

// Every size of batch has the same bytes, so a caption names them once.
Run withItsInputOnce(Run run, const Dataset& largest) {
  Dataset input = largest;
  input.title = titleOfInput(input);
  input.cutting = {};
  input.messages = {{input.measuredBytes}};
  const auto shared = std::make_shared<const Dataset>(std::move(input));
  for (Row& row : run.rows) row.dataset = shared;
  return run;
}

Plot delayPlot(const BatchSweep& sweep, const QSet<QString>& hiddenCodecs, const Theme& theme) {
  std::vector<SweepSeries> keepingUp = sweep.series;
  for (SweepSeries& one : keepingUp)
    std::erase_if(one, [&](const Result& result) { return !sweep.delayOf(result).keepsUp(); });
  std::erase_if(keepingUp, [](const SweepSeries& one) { return one.empty(); });
  Plot axes{.x = timeAxis(), .y = axisFor({Metric::Ratio}, {})};
  axes.x.title = "Delay at " + qt(lineRatePhrase(sweep.linesPerSecond)) + " (log)";
  Plot plot = seriesPlot(axes, keepingUp, hiddenCodecs, theme,
                         [&](const SweepSeries& /*series*/, const Result& result) {
                           PlotPoint point = pointOf(result, Metric::Ratio, Metric::Ratio, theme);
                           point.value.setX(sweep.delayOf(result).seconds().median);
                           return point;
                         });
  if (keepingUp.empty()) plot.emptyText = "No codec keeps up with so many lines.";
  if (plot.points.isEmpty()) return plot;
  const auto [least, most] =
      std::ranges::minmax(plot.points, {}, [](const PlotPoint& point) { return point.value.x(); });
  // The labels of the lines need room on the right.
  const double span = std::max(most.value.x() / least.value.x(), 10.0);
  plot.x.range = {least.value.x() / std::pow(span, 0.05), most.value.x() * std::pow(span, 0.3)};
  return plot;
}

Plot speedPlot(const BatchSweep& sweep, Metric speed, const QSet<QString>& hiddenCodecs, const Theme& theme) {
  const auto fewest = static_cast<double>(sweep.batches.front());
  const auto most = static_cast<double>(sweep.batches.back());
  const double span = std::max(most / fewest, 4.0);
  PlotAxis lines{"Lines in a batch (log)", true,
                 Interval{fewest / std::pow(span, 0.05), most * std::pow(span, 0.3)}};
  for (const uint64_t count : sweep.batches)
    lines.names << Tick{static_cast<double>(count), QString::number(count)};
  return seriesPlot({.x = lines, .y = axisFor({speed}, {})}, sweep.series, hiddenCodecs, theme,
                    [&](const SweepSeries& /*series*/, const Result& result) {
                      PlotPoint point = pointOf(result, speed, speed, theme);
                      point.value.setX(static_cast<double>(linesPerBatchOf(result)));
                      return point;
                    });
}

Figure batchFigure(const BatchSweep& sweep, const Run& measured, Metric speed,
                   const QSet<QString>& hiddenCodecs, const Theme& theme) {
  std::vector<Result> firsts;
  for (const SweepSeries& series : sweep.series) firsts.push_back(series[0]);
  const Run run = withItsInputOnce(measured, *sweep.series[0].back().dataset);
  return {.theme = theme,
          .title = qt(run.rows[0].dataset->title) + ": what batching gains, and its delay",
          .caption = qt(trimmed(verdictOn(sweep) + ' ' + meaningOfDelay + ' ' + captionOf(run))),
          .notice = qt(noticeOn(run)),
          .plots = {delayPlot(sweep, hiddenCodecs, theme), speedPlot(sweep, speed, hiddenCodecs, theme)},
          .columns = 2,
          .legend = codecLegend(firsts, hiddenCodecs, theme)};
}

Grid batchGrid(const std::shared_ptr<const BatchSweep>& sweep) {
  using Of = const SweepLine&;
  const auto partOfDelay = [](double seconds) {
    return GridCell{.text = qt(formatWait(seconds)), .sortValue = seconds, .color = currentTheme().muted};
  };
  std::vector<ColumnOf<SweepLine>> columns{
      {{"Lines", 64},
       [](Of line) {
         const uint64_t lines = linesPerBatchOf(line.result);
         return GridCell{qt(formatCount(lines)), static_cast<double>(lines)};
       }},
      {{"Ratio", 70}, [](Of line) { return valueCell(line.result, Metric::Ratio); }},
      {{"Delay", 80, true, meaningOfDelay},
       [=](Of line) {
         const BatchDelay delay = sweep->delayOf(line.result);
         return GridCell{.text = qt(describe(delay)),
                         .sortValue = delay.keepsUp() ? delay.seconds().median : HUGE_VAL,
                         .color = delay.keepsUp() ? QColor() : currentTheme().danger};
       }},
      {{"Filling", 76, true, "How long the first line waits for the others"},
       [=](Of line) { return partOfDelay(sweep->delayOf(line.result).waitSeconds); }},
      {{"Load", 70, true, "The share of the time that is spent compressing"}, [=](Of line) {
         const double percent = sweep->delayOf(line.result).load * 100;
         return GridCell{
             .text = qt(formatNumber(percent, 2)) + '%', .sortValue = percent, .color = currentTheme().muted};
       }}};
  for (const auto& [speed, width] : {std::pair{Metric::CompressSpeed, 124}, {Metric::DecompressSpeed, 138}}) {
    columns.push_back({{qt(infoOf(speed).heading), width},
                       [speed = speed](Of line) { return valueCell(line.result, speed); }});
  }
  return sweepGrid({sweep, &sweep->series}, columns);
}

std::vector<RowKey> batchRows(const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  return withoutSlowCodecsInManyPieces(planRows(ticked.batches, ticked.toSweep(ticked.specs), 0));
}

ViewResult drawBatches(const ResultsPtr& results, const ViewInput& input) {
  const QString whyNone =
      !input.isLive ? "This run has no range of batches. Repeat --batch in 'packscope-cli bench' for one."
      : input.dataset && !input.dataset->cutting.linesPerMessage
          ? "Batches are of lines. Choose “lines” under Cut into."
          : "What batching gains shows once a codec is measured in two sizes of batch.";
  if (!input.dataset) return {whyNone};
  const double rate = input.options.linesPerSecond.value_or(results->run.request.linesPerSecond);
  const auto sweep = std::make_shared<const BatchSweep>(results->shortlisted, rate);
  ViewResult result = sweepResult(results, input, verdictOn(*sweep), whyNone);
  if (!result.finding.empty()) result.verdict = qt(titleOfInput(*input.dataset) + ": " + result.finding);
  result.table = [=] { return benchTable(results->all, {}, rate); };
  result.grid = batchGrid(sweep);
  if (sweep->batches.size() < (input.isLive ? 1 : 2)) return result;
  result.figure = [=, options = input.options](const Theme& theme) {
    return batchFigure(*sweep, results->run, options.xMetric(), options.hiddenCodecs, theme);
  };
  return result;
}

bool hasBatches(const ViewInput& input, const StoredRun* saved) {
  if (!saved) return input.dataset && input.dataset->cutting.linesPerMessage;
  std::vector<uint64_t> sizes = distinct(saved->keys(), linesPerBatchOf);
  std::erase(sizes, 0);
  return sizes.size() > 1;
}

}  // namespace

View batchView() {
  return {"batches", "Batches",   View::Scope::OneInput,
          batchRows, drawBatches, {{ReportTopic::Batches, 4, true}},
          hasBatches};
}

}  // namespace packscope
