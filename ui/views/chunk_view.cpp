#include <map>

#include "core/analysis/chunk_sweep.h"
#include "core/words/analysis_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/result_grid.h"
#include "ui/views/result_plot.h"
#include "ui/views/sweep.h"

namespace packscope {
namespace {

PlotAxis chunkAxis(const ChunkSweep& sweep) {
  std::map<uint64_t, QString> sizes;
  for (const ChunkSweep::Series& series : sweep.series) {
    for (const Result& result : series) {
      const uint64_t bytes = sweep.sizeOf(result);
      sizes[bytes] = qt(chunkText(bytes == sweep.largestMessage ? 0 : bytes)).remove("iB").remove(' ');
    }
  }
  PlotAxis axis{"Chunk size (log)", true};
  axis.unit = "bytes";
  for (const auto& [bytes, name] : sizes) axis.names << Tick{static_cast<double>(bytes), name};
  return axis;
}

Plot plotOf(const ChunkSweep& sweep, Metric metric, const QSet<QString>& hiddenNames, const Theme& theme) {
  const bool isLossy =
      std::ranges::any_of(sweep.series, [](const ChunkSweep::Series& one) { return one[0].isLossy(); });
  return seriesPlot({.x = chunkAxis(sweep), .y = axisFor({metric, isBestLogarithmic(metric, isLossy)}, {})},
                    sweep.series, hiddenNames, theme,
                    [&](const ChunkSweep::Series& /*series*/, const Result& result) {
                      PlotPoint point = pointOf(result, metric, metric, theme);
                      point.value.setX(static_cast<double>(sweep.sizeOf(result)));
                      return point;
                    });
}

Figure chunkFigure(const ChunkSweep& sweep, const Run& run, const std::optional<ChunkSweep::Cost>& cost,
                   Metric speed, const QSet<QString>& hiddenNames, const Theme& theme) {
  std::vector<Result> firsts;
  for (const ChunkSweep::Series& series : sweep.series) firsts.push_back(series[0]);
  Figure figure{
      .theme = theme,
      .title = qt(firsts[0].dataset->title) + ": what small chunks cost",
      .caption = qt((cost ? verdictOn(*cost) + ' ' : "") + captionOf(run)),
      .notice = qt(noticeOn(run)),
      .plots = {plotOf(sweep, Metric::Ratio, hiddenNames, theme), plotOf(sweep, speed, hiddenNames, theme)}};
  for (qsizetype i = 0; cost && i < figure.plots.size(); ++i)
    figure.plots[i].conclusion =
        qt(about(*firsts[0].dataset) + conclusionOn(*cost, i == 0 ? Metric::Ratio : speed));
  figure.legend = codecLegend(firsts, hiddenNames, theme);
  return figure;
}

Grid chunkGrid(const std::shared_ptr<const ChunkSweep>& sweep) {
  using Of = const SweepLine&;
  std::vector<ColumnOf<SweepLine>> columns{
      {{"Chunk", 76}, [](Of line) { return dimensionCell(line.result, "chunk_bytes"); }}};
  for (const auto& [metric, width] :
       {std::pair{Metric::Ratio, 76}, {Metric::CompressSpeed, 124}, {Metric::DecompressSpeed, 138}}) {
    columns.push_back({{qt(infoOf(metric).heading), width},
                       [metric = metric](Of line) { return valueCell(line.result, metric); }});
    columns.push_back({{"Kept", 56, true, "How much is kept of the figure at the largest size", true},
                       [=, metric = metric](Of line) {
                         const auto share = sweep->shareKept(line.series, line.result, metric);
                         return GridCell{.text = share ? QString::number(*share * 100, 'f', 0) + '%' : "",
                                         .sortValue = share,
                                         .color = currentTheme().muted};
                       }});
  }
  return sweepGrid({sweep, &sweep->series}, columns);
}

// Nobody would split a line, so those are swept in batches.
bool hasChunksToSweep(const ViewInput& input, const StoredRun* saved) {
  return saved ? hasSeveralChunkSizes(saved->keys())
               : !input.dataset || !input.dataset->cutting.linesPerMessage;
}

std::vector<RowKey> chunkRows(const ViewInput& input) {
  const Ticked& ticked = input.ticked;
  if (!input.dataset || !hasChunksToSweep(input, nullptr)) return {};
  return ticked.loss.addTo(planChunkSweep(input.dataset, ticked.toSweep(ticked.specs)));
}

ViewResult drawChunks(const ResultsPtr& results, const ViewInput& input) {
  const QString whyNone =
      input.isLive ? "What small chunks cost shows once a codec is measured at two sizes."
                   : "This run has one chunk size. Repeat --chunk in 'packscope-cli bench' for several.";
  if (!input.dataset) return {whyNone};
  const auto sweep = std::make_shared<const ChunkSweep>(*input.dataset, results->shortlisted);
  const auto cost = ChunkSweep(*input.dataset, withoutHidden(results->shortlisted, input.options.hiddenNames))
                        .costOfSmallChunks(input.options.xMetric());
  ViewResult result = sweepResult(results, input, cost ? verdictOn(*cost) : "", whyNone);
  result.grid = chunkGrid(sweep);
  if (sweep->series.empty() || (!input.isLive && !hasSeveralChunkSizes(results->all))) return result;
  result.figure = [=, options = input.options](const Theme& theme) {
    return chunkFigure(*sweep, results->run, cost, options.xMetric(), options.hiddenNames, theme);
  };
  return result;
}

}  // namespace

View chunkView() {
  return {"chunk-size",    "Chunk size", View::Scope::OneDataset,
          chunkRows,       drawChunks,   {{ReportTopic::ChunkSize, 4, true}},
          hasChunksToSweep};
}

}  // namespace packscope
