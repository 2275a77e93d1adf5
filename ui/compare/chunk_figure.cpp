#include "ui/compare/chunk_figure.h"

#include <map>

#include "core/words/analysis_words.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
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
  Plot plot{.x = chunkAxis(sweep), .y = axisFor({metric}, {})};
  for (const ChunkSweep::Series& series : sweep.series) {
    if (hiddenCodecs.contains(qt(series[0].spec.codec->name))) continue;
    PlotLine line{
        qt(series[0].spec.label()), {}, theme.tinted(markerOf(*series[0].spec.codec, theme).color, 0.8), 1.4};
    for (const Result& result : series) {
      PlotPoint point = pointOf(result, metric, metric, theme);
      point.value.setX(static_cast<double>(sweep.sizeOf(result)));
      point.interval.setX(0);
      point.prominent = &result == &series.back();
      if (!point.prominent) point.series = std::exchange(point.label, {});
      plot.points << point;
      line.values << point.value;
    }
    plot.lines << line;
  }
  plot.legend = keyToMarks(plot, theme);
  return plot;
}

}  // namespace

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
  std::vector<ColumnOf<Line>> columns{{{"Codec", 130, false}, [](Of line) { return codecCell(line.result); }},
                                      {{"Chunk", 76}, [](Of line) { return chunkCell(line.result); }}};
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
  columns.push_back({{"Note", 50, false}, [muted](Of line) { return muted(qt(noteOn(line.result))); }});
  return gridOf<Line>(
      lines, columns, [](Of line) { return qt(line.result.id()); },
      [](Of line) { return resultTooltip(line.result); });
}

}  // namespace packscope
