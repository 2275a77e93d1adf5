#include <map>

#include "core/words/analysis_words.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/compare/sweep_view.h"
#include "ui/parts/result_grid.h"
#include "ui/parts/result_plot.h"
#include "ui/support/text.h"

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
  // The labels of the lines need room on the right.
  PlotAxis axis{"Chunk size (log)", true,
                Interval{static_cast<double>(sizes.begin()->first) / 1.5,
                         static_cast<double>(sizes.rbegin()->first) * 9}};
  axis.unit = "bytes";
  for (const auto& [bytes, name] : sizes) axis.names << Tick{static_cast<double>(bytes), name};
  return axis;
}

Plot plotOf(const ChunkSweep& sweep, Metric metric, const QSet<QString>& hiddenCodecs, const Theme& theme) {
  const bool isLossy =
      std::ranges::any_of(sweep.series, [](const ChunkSweep::Series& one) { return one[0].isLossy(); });
  return seriesPlot({.x = chunkAxis(sweep), .y = axisFor({metric, isBestLogarithmic(metric, isLossy)}, {})},
                    sweep.series, hiddenCodecs, theme,
                    [&](const ChunkSweep::Series& /*series*/, const Result& result) {
                      PlotPoint point = pointOf(result, metric, metric, theme);
                      point.value.setX(static_cast<double>(sweep.sizeOf(result)));
                      return point;
                    });
}

Figure chunkFigure(const ChunkSweep& sweep, const Run& run, Metric speed, const QSet<QString>& hiddenCodecs,
                   const Theme& theme) {
  std::vector<Result> firsts;
  for (const ChunkSweep::Series& series : sweep.series) firsts.push_back(series[0]);
  const auto cost = sweep.costOfSmallChunks(speed);
  Figure figure{
      .theme = theme,
      .title = qt(firsts[0].dataset->title) + ": what small chunks cost",
      .caption = qt((cost ? verdictOn(*cost) + ' ' : "") + captionOf(run)),
      .notice = qt(noticeOn(run)),
      .plots = {plotOf(sweep, Metric::Ratio, hiddenCodecs, theme), plotOf(sweep, speed, hiddenCodecs, theme)},
      .columns = 2};
  figure.legend = codecLegend(firsts, hiddenCodecs, theme);
  return figure;
}

Grid chunkGrid(const std::shared_ptr<const ChunkSweep>& sweep) {
  struct Line {
    const ChunkSweep::Series& series;
    const Result& result;
  };
  const auto lines = std::make_shared<std::vector<Line>>();
  for (const ChunkSweep::Series& series : sweep->series) {
    for (const Result& result : series) lines->push_back({series, result});
  }
  using Of = const Line&;
  const auto muted = [](const QString& text, std::optional<double> value = {}) {
    return GridCell{.text = text, .sortValue = value, .color = currentTheme().muted};
  };
  std::vector<ColumnOf<Line>> columns{
      {codecHeader(*lines, [](Of line) { return line.result.label(); }),
       [](Of line) { return codecCell(line.result); }},
      {{"Chunk", 76}, [](Of line) { return dimensionCell(line.result, "chunk_bytes"); }}};
  for (const auto& [metric, width] :
       {std::pair{Metric::Ratio, 76}, {Metric::CompressSpeed, 124}, {Metric::DecompressSpeed, 138}}) {
    columns.push_back({{qt(infoOf(metric).heading), width},
                       [metric = metric](Of line) { return valueCell(line.result, metric); }});
    columns.push_back(
        {{"Kept", 60, true, "In percent of the figure at the largest size"}, [=, metric = metric](Of line) {
           const auto share = sweep->shareKept(line.series, line.result, metric);
           return share ? muted(QString::number(*share * 100, 'f', 0) + '%', share) : GridCell();
         }});
  }
  columns.push_back({{"Note", 50, false}, [muted](Of line) { return muted(qt(briefNoteOn(line.result))); }});
  return gridOf<Line>(
      lines, columns, [](Of line) { return qt(line.result.id()); },
      [](Of line) { return resultTooltip(line.result); });
}

class ChunkView : public SweepView {
 public:
  ChunkView(const Dataset& dataset, const std::vector<Result>& results)
      : sweep_(std::make_shared<const ChunkSweep>(dataset, results)) {}

  bool hasResults() const override { return !sweep_->series.empty(); }
  std::string verdict(Metric speed) const override {
    const auto cost = sweep_->costOfSmallChunks(speed);
    return cost ? verdictOn(*cost) : "";
  }
  Figure figure(const Run& run, Metric speed, const QSet<QString>& hiddenCodecs,
                const Theme& theme) const override {
    return chunkFigure(*sweep_, run, speed, hiddenCodecs, theme);
  }
  Grid grid() const override { return chunkGrid(sweep_); }

 private:
  std::shared_ptr<const ChunkSweep> sweep_;
};

}  // namespace

SweepKind chunkSizeSweep() {
  return {"Chunk size",
          "Chunk",
          " Ratio and",
          "All ticked levels",
          "What small chunks cost shows once a codec is measured at two sizes.",
          "This run has one chunk size. Repeat --chunk in 'packscope-cli bench' for several.",
          [](const Workbench& /*workbench*/, const DatasetPtr& dataset, const std::vector<Spec>& specs) {
            return planChunkSweep(dataset, specs);
          },
          [](const Dataset& dataset, const std::vector<Result>& results) {
            return std::make_shared<const ChunkView>(dataset, results);
          }};
}

}  // namespace packscope
