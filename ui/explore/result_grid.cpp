#include "ui/explore/result_grid.h"

#include <cmath>

#include "core/analysis/metric.h"
#include "core/base/units.h"
#include "ui/explore/explore_figure.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

struct Column {
  GridColumn header;
  std::function<GridCell(const Result&)> cell;
};

GridCell spreadCell(const Result& result, const Estimate& seconds) {
  if (!result.measured() || result.samples < 2) return {};
  return {.text = QString::number(seconds.spread * 100, 'f', 1),
          .sortValue = seconds.spread,
          .color = currentTheme().muted};
}

GridCell statusCell(const Result& result) {
  const Theme& theme = currentTheme();
  const bool failed = result.status == Status::Failed || result.status == Status::Timeout;
  return {.text = qt(nameOf(result.status)),
          .color = failed                        ? theme.danger
                   : result.status == Status::Ok ? theme.good
                                                 : theme.muted,
          .bold = failed};
}

std::vector<Column> columnsFor(const std::vector<Result>& results) {
  double bestRatio = 0;
  bool severalDatasets = false;
  size_t longestSpec = 0;
  for (const Result& result : results) {
    if (result.measured()) bestRatio = std::max(bestRatio, result.ratio());
    severalDatasets |= result.dataset != results[0].dataset;
    longestSpec = std::max(longestSpec, result.spec.text.size());
  }
  const auto ratioCell = [bestRatio](const Result& result) {
    GridCell cell = valueCell(result, Metric::Ratio);
    cell.bar = cell.sortValue.value_or(0) / std::max(bestRatio, 1e-9);
    cell.barColor = markerOf(*result.spec.codec, currentTheme()).color;
    return cell;
  };
  const QString spreadTip = "Half the interquartile range of the samples, in percent of their median";
  std::vector<Column> columns{
      {{"Codec", std::clamp(static_cast<int>(longestSpec) * 7 + 40, 104, 280), false}, codecCell},
      {{"Ratio", severalDatasets ? 100 : 150, true, "Original size ÷ compressed size"}, ratioCell},
      {{"Compress MB/s", 124}, [](const Result& result) { return valueCell(result, Metric::CompressSpeed); }},
      {{"± %", 48, true, spreadTip},
       [](const Result& result) { return spreadCell(result, result.compressSeconds); }},
      {{"Decompress MB/s", 138},
       [](const Result& result) { return valueCell(result, Metric::DecompressSpeed); }},
      {{"± %", 48, true, spreadTip},
       [](const Result& result) { return spreadCell(result, result.decompressSeconds); }},
      {{"Memory", 78, true, "The codec's own peak, above the buffers"},
       [](const Result& result) { return valueCell(result, Metric::Memory); }},
      {{"n", 36, true, "Samples"},
       [](const Result& result) {
         return result.measured() ? GridCell{QString::number(result.samples), result.samples} : GridCell{};
       }},
      {{"Status", 96, false}, statusCell},
      {{"Note", 50, false},
       [](const Result& result) { return GridCell{.text = qt(result.note), .color = currentTheme().muted}; }},
  };
  if (hasSeveralChunkSizes(results)) columns.insert(columns.begin() + 1, {{"Chunk", 70}, chunkCell});
  if (severalDatasets)
    columns.insert(columns.begin() + 1, {{"Dataset", 136, false},
                                         [](const Result& result) { return GridCell{qt(result.dataset)}; }});
  return columns;
}

}  // namespace

GridCell codecCell(const Result& result) {
  Marker marker = markerOf(*result.spec.codec, currentTheme());
  marker.hollow = result.status != Status::Ok;
  return {.text = qt(result.spec.label()), .marker = marker};
}

GridCell valueCell(const Result& result, Metric metric) {
  const auto value = valueOf(result, metric);
  if (!value) return {};
  const bool isSpeed = infoOf(metric).unit == "MB/s";
  return {.text = qt(isSpeed ? formatNumber(value->median) : describeValue(result, metric)),
          .sortValue = value->median,
          .color = isSpeed && result.status != Status::Ok ? currentTheme().muted : QColor()};
}

GridCell chunkCell(const Result& result) {
  return {qt(chunkText(result.chunkBytes)),
          result.chunkBytes ? static_cast<double>(result.chunkBytes) : INFINITY};
}

Grid resultGrid(const std::shared_ptr<const std::vector<Result>>& results) {
  const std::vector<Column> columns = columnsFor(*results);
  Grid grid{.cell = [columns, results](int row, int column) { return columns[column].cell((*results)[row]); },
            .tooltip = [results](int row) { return resultTooltip((*results)[row]); }};
  for (const Column& column : columns) grid.columns << column.header;
  for (const Result& result : *results) grid.ids << qt(result.key());
  return grid;
}

}  // namespace packscope
