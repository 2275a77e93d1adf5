#include <bit>
#include <set>

#include "core/analysis/chunk_sweep.h"
#include "core/analysis/thread_sweep.h"
#include "core/base/error.h"
#include "core/os/host.h"
#include "core/words/analysis_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/result_grid.h"
#include "ui/views/result_plot.h"
#include "ui/views/sweep.h"

namespace packscope {
namespace {

Figure threadFigure(const ThreadSweep& sweep, const Run& run, const std::string& finding, Metric speed,
                    const QSet<QString>& hiddenNames, const Theme& theme) {
  std::vector<Result> firsts;
  std::set<unsigned> counts;
  for (const ThreadSweep::Series& series : sweep.series) {
    firsts.push_back(series[0]);
    for (const Result& result : series) counts.insert(result.contextCount());
  }
  const double fewest = *counts.begin();
  const double most = *counts.rbegin();
  PlotAxis threads{"Threads (log)", true};
  for (const unsigned count : counts)
    threads.names << Tick{static_cast<double>(count), QString::number(count)};

  const auto plotted = [&](Plot axes, bool asSpeedup) {
    return seriesPlot(std::move(axes), sweep.series, hiddenNames, theme,
                      [&](const ThreadSweep::Series& series, const Result& result) {
                        PlotPoint point = pointOf(result, speed, speed, theme);
                        point.value.setX(result.contextCount());
                        if (!asSpeedup) return point;
                        const Estimate speedup = ThreadSweep::speedup(series, result, speed);
                        point.value.setY(speedup.median);
                        point.interval.setY(speedup.isSingle ? 0 : speedup.interval);
                        return point;
                      });
  };
  const PlotLine perfect{
      "perfect scaling", {{fewest, 1}, {most, most / fewest}}, theme.muted, 1, Qt::DashLine};
  const Plot speedups{.x = threads,
                      .y = {"Speed-up (×, log)", true},
                      .lines = {perfect},
                      .legend = {{.name = perfect.name,
                                  .marker = {theme.muted},
                                  .kind = LegendEntry::Kind::Line,
                                  .style = perfect.style,
                                  .meaning = "Twice the threads, twice the speed."}}};
  return {.theme = theme,
          .title = qt(firsts[0].dataset->title) + ": speed against threads",
          .caption = qt(finding + ' ' + captionOf(run)).trimmed(),
          .notice = qt(noticeOn(run)),
          .plots = {plotted({.x = threads, .y = axisFor({speed}, {})}, false), plotted(speedups, true)},
          .legend = codecLegend(firsts, hiddenNames, theme),
          .mainPlot = 1};
}

Grid threadGrid(const std::shared_ptr<const ThreadSweep>& sweep) {
  using Of = const SweepLine&;
  std::vector<ColumnOf<SweepLine>> columns{
      {{"Threads", 76}, [](Of line) { return dimensionCell(line.result, "contexts"); }},
      {{"Ratio", 76}, [](Of line) { return valueCell(line.result, Metric::Ratio); }}};
  for (const auto& [speed, width] : {std::pair{Metric::CompressSpeed, 124}, {Metric::DecompressSpeed, 138}}) {
    columns.push_back({{qt(infoOf(speed).heading), width},
                       [speed = speed](Of line) { return valueCell(line.result, speed); }});
    columns.push_back(
        {{"Speed-up", 84, true, "Over the speed on the fewest threads"}, [speed = speed](Of line) {
           const double factor = ThreadSweep::speedup(line.series, line.result, speed).median;
           return GridCell{
               .text = qt(formatNumber(factor)) + "×", .sortValue = factor, .color = currentTheme().muted};
         }});
  }
  columns.push_back({{"Memory", 78}, [](Of line) { return valueCell(line.result, Metric::Memory); }});
  return sweepGrid({sweep, &sweep->series}, columns);
}

// Threads need chunks to share.
std::vector<RowKey> threadRows(const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  const DatasetPtr& dataset = input.dataset;
  if (!dataset) return {};
  uint64_t chunkBytes = ticked.chunkBytes;
  if (!chunkBytes && dataset->cutting.isWhole()) {
    const uint64_t even =
        dataset->measuredBytes / (chunksForAnEvenShare * std::max(dataset->machine().cores, 2U));
    chunkBytes = std::clamp(std::bit_floor(even), 4 * KiB, defaultTransferChunk);
  }
  const std::vector<Spec> specs = ticked.toSweep(ticked.specsWithCopy);
  return ticked.loss.addTo(
      planThreads(planRows({dataset}, specs, chunkBytes), threadCountsFor(dataset->machine().cores)));
}

ViewResult drawThreads(const ResultsPtr& results, const ViewInput& input) {
  const Metric speed = input.options.xMetric();
  if (infoOf(speed).kind != MetricInfo::Speed) throw UsageError("--x must be a speed in that view");
  const auto sweep = std::make_shared<const ThreadSweep>(results->shortlisted);
  const bool hasCodec =
      std::ranges::any_of(sweep->series, [](const SweepSeries& one) { return !one[0].spec.isPlainCopy(); });
  const auto gain = ThreadSweep(withoutHidden(results->shortlisted, input.options.hiddenNames)).gain(speed);
  ViewResult result = sweepResult(
      results, input, gain ? verdictOn(*gain) : "",
      input.isLive ? "What more cores bring shows once a codec is measured on two numbers of threads."
                   : "This run has no range of threads. 'packscope-cli bench --threads 1,2,4' measures one.");
  result.grid = threadGrid(sweep);
  if (!hasCodec) return result;
  result.figure = [=, finding = result.finding, hidden = input.options.hiddenNames](const Theme& theme) {
    return threadFigure(*sweep, results->run, finding, speed, hidden, theme);
  };
  return result;
}

bool hasThreadsToSweep(const ViewInput& /*input*/, const StoredRun* saved) {
  return !saved || distinct(saved->keys(), &RowKey::contextCount).size() > 1;
}

}  // namespace

View threadView() {
  return {"threads",        "Threads",   View::Scope::OneDataset,
          threadRows,       drawThreads, {{ReportTopic::Threads, 4, true}},
          hasThreadsToSweep};
}

}  // namespace packscope
