#include "ui/compare/chunk_figure.h"

#include <map>

#include "core/words/result_words.h"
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
  for (const auto& [bytes, name] : sizes) axis.names << Tick{static_cast<double>(bytes), name};
  return axis;
}

Plot plotOf(const ChunkSweep& sweep, Metric metric, const QSet<QString>& hiddenCodecs, const Theme& theme) {
  Plot plot{.x = chunkAxis(sweep), .y = axisFor({metric}, {})};
  for (const ChunkSweep::Series& series : sweep.series) {
    if (hiddenCodecs.contains(qt(series[0].spec.codec->name))) continue;
    PlotLine line{{}, theme.tinted(markerOf(*series[0].spec.codec, theme).color, 0.8), 1.4};
    for (const Result& result : series) {
      PlotPoint point = pointOf(result, metric, metric, theme);
      point.value.setX(static_cast<double>(sweep.sizeOf(result)));
      point.spread.setX(0);
      point.prominent = &result == &series.back();
      if (!point.prominent) point.label.clear();
      plot.points << point;
      line.values << point.value;
    }
    plot.lines << line;
  }
  return plot;
}

}  // namespace

Figure chunkFigure(const ChunkSweep& sweep, Metric speed, const QSet<QString>& hiddenCodecs,
                   const Theme& theme) {
  std::vector<Result> firsts;
  for (const ChunkSweep::Series& series : sweep.series) firsts.push_back(series[0]);
  Figure figure{
      .theme = theme,
      .plots = {plotOf(sweep, Metric::Ratio, hiddenCodecs, theme), plotOf(sweep, speed, hiddenCodecs, theme)},
      .columns = 2};
  figure.legend = codecLegend(firsts, hiddenCodecs, theme) + provisionalLegend(figure.plots, theme);
  return figure;
}

Grid chunkGrid(const std::shared_ptr<const ChunkSweep>& sweep) {
  static constexpr std::array shown{Metric::Ratio, Metric::CompressSpeed, Metric::DecompressSpeed};
  const QString keptTip = "In percent of the figure at the largest size";
  Grid grid{.columns = {{"Codec", 130, false},
                        {"Chunk", 76},
                        {"Ratio", 76},
                        {"Kept", 60, true, keptTip},
                        {"Compress MB/s", 124},
                        {"Kept", 60, true, keptTip},
                        {"Decompress MB/s", 138},
                        {"Kept", 60, true, keptTip},
                        {"Note", 50, false}}};
  const auto rows = std::make_shared<std::vector<std::pair<const ChunkSweep::Series*, const Result*>>>();
  for (const ChunkSweep::Series& series : sweep->series) {
    for (const Result& result : series) {
      rows->emplace_back(&series, &result);
      grid.ids << qt(result.id());
    }
  }
  grid.tooltip = [sweep, rows](int row) { return resultTooltip(*rows->at(row).second); };
  grid.cell = [sweep, rows](int row, int column) -> GridCell {
    const auto [series, result] = rows->at(row);
    if (column < 2) return column == 0 ? codecCell(*result) : chunkCell(*result);
    const size_t figure = (column - 2) / 2;
    if (figure == shown.size()) return {.text = qt(noteOn(*result)), .color = currentTheme().muted};
    if (column % 2 == 0) return valueCell(*result, shown.at(figure));
    const auto share = sweep->shareKept(*series, *result, shown.at(figure));
    if (!share) return {};
    return {.text = QString::number(*share * 100, 'f', 0) + '%',
            .sortValue = share,
            .color = currentTheme().muted};
  };
  return grid;
}

}  // namespace packscope
