#include "ui/parts/result_grid.h"

#include <cmath>

#include "core/base/text.h"
#include "core/tables/result_columns.h"
#include "core/words/result_words.h"
#include "ui/parts/result_plot.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

using ShownColumn = ColumnOf<Result>;

// One of the columns of results, in figures or in text.
ShownColumn shown(std::string_view name, int width, const QString& tooltip = {}) {
  const ResultColumn& column = resultColumn(name);
  const GridColumn header{qt(column.heading), width, true, tooltip};
  if (column.metric)
    return {header, [&column](const Result& result) { return valueCell(result, *column.metric); }};
  return {header, [&column](const Result& result) {
            return GridCell{.text = qt(column.rounded(result).text),
                            .sortValue = parseNumber<double>(column.exact(result).text),
                            .color = currentTheme().muted};
          }};
}

// A speed's interval or, in its place, the speed over the baseline's.
ShownColumn besideSpeed(const std::string& speed, const Result* paired) {
  if (!paired) return shown(speed + "_interval_pct", 48, "A second run should come within this much");
  const ResultColumn& factor = resultColumn(speed + "_vs_baseline");
  const ResultColumn& interval = resultColumn(speed + "_vs_baseline_interval_pct");
  return {{paired->paired->isWithTwin ? "× system" : "× baseline", 108, true,
           plainTooltip(qt("The speed over that of " + baselineOf(*paired->paired) +
                           ", from samples taken back to back"))},
          [&](const Result& result) {
            const std::string within = interval.rounded(result).text;
            return GridCell{qt(factor.rounded(result).text +
                               (within.empty() || within == "0.0" ? "" : " ±" + within + '%')),
                            parseNumber<double>(factor.exact(result).text)};
          }};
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

std::vector<ShownColumn> columnsFor(const std::vector<Result>& results) {
  double bestRatio = 0;
  bool severalDatasets = false;
  size_t longestSpec = 0;
  const Result* paired = nullptr;
  for (const Result& result : results) {
    if (result.measured()) bestRatio = std::max(bestRatio, result.ratio());
    if (result.paired) paired = &result;
    severalDatasets |= result.dataset != results[0].dataset;
    longestSpec = std::max(longestSpec, result.spec.text.size());
  }
  const auto ratioCell = [bestRatio](const Result& result) {
    GridCell cell = valueCell(result, Metric::Ratio);
    cell.bar = cell.sortValue.value_or(0) / std::max(bestRatio, 1e-9);
    cell.barColor = markerOf(*result.spec.codec, currentTheme()).color;
    return cell;
  };
  const Result* pinned = paired && !paired->paired->isWithTwin ? paired : nullptr;
  std::vector<ShownColumn> columns{
      {{"Codec", std::clamp(static_cast<int>(longestSpec) * 7 + 40, 104, 280), false}, codecCell},
      {{"Ratio", severalDatasets || paired ? 100 : 150, true, "Original size ÷ compressed size"}, ratioCell},
      shown("compress_mb_s", 124),
      besideSpeed("compress", pinned),
      shown("decompress_mb_s", 138),
      besideSpeed("decompress", pinned),
      shown("peak_memory_bytes", 78, "The codec's own peak, above the buffers"),
      {{"n", 36, true, "Samples"}, shown("samples", 0).cell},
      {{"Status", 96, false}, statusCell},
      {{"Note", 50, false},
       [](const Result& result) {
         return GridCell{.text = qt(noteOn(result)), .color = currentTheme().muted};
       }},
  };
  // Only another build's rows have these, so the others keep their intervals.
  if (paired && !pinned) {
    columns.insert(columns.begin() + 6, besideSpeed("decompress", paired));
    columns.insert(columns.begin() + 4, besideSpeed("compress", paired));
  }
  if (std::ranges::any_of(results, &Result::contexts))
    columns.insert(columns.begin() + 1, {{"Threads", 76}, threadsCell});
  if (hasSeveralChunkSizes(results)) columns.insert(columns.begin() + 1, {{"Chunk", 70}, chunkCell});
  if (severalDatasets)
    columns.insert(columns.begin() + 1, {{"Dataset", 136, false}, [](const Result& result) {
                                           return GridCell{qt(result.dataset->title)};
                                         }});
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
  const bool isSpeed = infoOf(metric).kind == MetricInfo::Speed;
  return {.text = qt(figureOf(result, metric)),
          .sortValue = value->median,
          .color = isSpeed && result.status != Status::Ok ? currentTheme().muted : QColor()};
}

GridCell chunkCell(const Result& result) {
  return {qt(chunkText(result.chunkBytes)),
          result.chunkBytes ? static_cast<double>(result.chunkBytes) : INFINITY};
}

GridCell threadsCell(const Result& result) {
  const unsigned threads = result.contextCount();
  return {QString::number(threads), threads};
}

Grid resultGrid(const std::shared_ptr<const std::vector<Result>>& results) {
  return gridOf(
      results, columnsFor(*results), [](const Result& result) { return qt(result.id()); }, resultTooltip);
}

}  // namespace packscope
