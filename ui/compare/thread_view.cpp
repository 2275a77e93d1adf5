#include <bit>
#include <cmath>
#include <set>

#include "core/os/host.h"
#include "core/words/analysis_words.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/compare/sweep_view.h"
#include "ui/parts/result_grid.h"
#include "ui/parts/result_plot.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

class ThreadView : public SweepView {
 public:
  explicit ThreadView(const std::vector<Result>& results)
      : sweep_(std::make_shared<const ThreadSweep>(results)) {}

  bool hasResults() const override {
    return std::ranges::any_of(sweep_->series,
                               [](const ThreadSweep::Series& one) { return !one[0].spec.isPlainCopy(); });
  }
  std::string verdict(Metric speed) const override {
    const auto gain = sweep_->gain(speed);
    return gain ? verdictOn(*gain) : "";
  }
  Figure figure(const Run& run, Metric speed, const QSet<QString>& hiddenCodecs,
                const Theme& theme) const override;
  Grid grid() const override;

 private:
  std::shared_ptr<const ThreadSweep> sweep_;
};

Figure ThreadView::figure(const Run& run, Metric speed, const QSet<QString>& hiddenCodecs,
                          const Theme& theme) const {
  std::vector<Result> firsts;
  std::set<unsigned> counts;
  for (const ThreadSweep::Series& series : sweep_->series) {
    firsts.push_back(series[0]);
    for (const Result& result : series) counts.insert(result.contextCount());
  }
  const double fewest = *counts.begin();
  const double most = *counts.rbegin();
  // The labels of the lines need room on the right.
  const double span = std::max(most / fewest, 2.0);
  PlotAxis threads{"Threads (log)", true,
                   Interval{fewest / std::pow(span, 0.08), most * std::pow(span, 0.4)}};
  for (const unsigned count : counts)
    threads.names << Tick{static_cast<double>(count), QString::number(count)};

  const auto plotted = [&](Plot axes, bool asSpeedup) {
    return seriesPlot(std::move(axes), sweep_->series, hiddenCodecs, theme,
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
                                  .style = perfect.style}}};
  return {.theme = theme,
          .title = qt(firsts[0].dataset->title) + ": speed against threads",
          .caption = qt(verdict(speed) + ' ' + captionOf(run)).trimmed(),
          .notice = qt(noticeOn(run)),
          .plots = {plotted({.x = threads, .y = axisFor({speed}, {})}, false), plotted(speedups, true)},
          .columns = 2,
          .legend = codecLegend(firsts, hiddenCodecs, theme)};
}

Grid ThreadView::grid() const {
  struct Line {
    std::shared_ptr<const ThreadSweep> owner;
    const ThreadSweep::Series& series;
    const Result& result;
  };
  const auto lines = std::make_shared<std::vector<Line>>();
  for (const ThreadSweep::Series& series : sweep_->series) {
    for (const Result& result : series) lines->push_back({sweep_, series, result});
  }
  using Of = const Line&;
  std::vector<ColumnOf<Line>> columns{
      {codecHeader(*lines, [](Of line) { return line.result.label(); }),
       [](Of line) { return codecCell(line.result); }},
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
  columns.push_back({{"Note", 50, false}, [](Of line) {
                       return GridCell{.text = qt(briefNoteOn(line.result)), .color = currentTheme().muted};
                     }});
  return gridOf<Line>(
      lines, columns, [](Of line) { return qt(line.result.id()); },
      [](Of line) { return resultTooltip(line.result); });
}

// Threads need chunks to share.
std::vector<RowKey> planForThreads(const Workbench& workbench, const DatasetPtr& dataset,
                                   const std::vector<Spec>& specs) {
  if (specs.empty()) return {};
  uint64_t chunkBytes = workbench.chunkBytes();
  if (!chunkBytes && dataset->cutting.isWhole()) {
    const uint64_t even =
        dataset->measuredBytes / (chunksForAnEvenShare * std::max(dataset->machine().cores, 2U));
    chunkBytes = std::clamp(std::bit_floor(even), 4 * KiB, defaultTransferChunk);
  }
  return planThreads(planRows({dataset}, withPlainCopy(specs, workbench.codecs.catalog()), chunkBytes),
                     threadCountsFor(dataset->machine().cores));
}

}  // namespace

SweepKind threadSweep() {
  return {"Threads",
          "Threads",
          " Against threads",
          "All ticked levels on threads",
          "What more cores bring shows once a codec is measured on two numbers of threads.",
          "This run has no range of threads. 'packscope-cli bench --threads 1,2,4' measures one.",
          planForThreads,
          [](const Dataset& /*dataset*/, const std::vector<Result>& results) {
            return std::make_shared<const ThreadView>(results);
          }};
}

}  // namespace packscope
