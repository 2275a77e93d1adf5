#include "ui/views/result_grid.h"

#include <cmath>

#include "core/base/text.h"
#include "core/results/row_dimensions.h"
#include "core/tables/result_columns.h"
#include "core/words/result_words.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/views/result_plot.h"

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

ShownColumn spare(ShownColumn column) {
  column.header.isSpare = true;
  return column;
}

// A speed's interval or, in its place, the speed over the baseline's.
ShownColumn besideSpeed(const std::string& speed, const Result* paired) {
  if (!paired) return spare(shown(speed + "_interval_pct", 44, "A second run should come within this much"));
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

ShownColumn maxErrorColumn() {
  return shown("max_error", 118, "The furthest that any value moved, and in which item");
}
ShownColumn psnrColumn() {
  return shown("psnr_db", 74, "Each array's range over the root of the mean squared error");
}

std::vector<ShownColumn> columnsFor(const std::vector<Result>& results) {
  double bestRatio = 0;
  bool severalDatasets = false;
  const Result* paired = nullptr;
  for (const Result& result : results) {
    if (result.measured()) bestRatio = std::max(bestRatio, result.ratio());
    if (result.paired) paired = &result;
    severalDatasets |= !result.isOf(results[0].dataset);
  }
  const auto ratioCell = [bestRatio](const Result& result) {
    GridCell cell = valueCell(result, Metric::Ratio);
    cell.bar = cell.sortValue.value_or(0) / std::max(bestRatio, 1e-9);
    cell.barColor = markerOf(*result.spec.codec, currentTheme()).color;
    return cell;
  };
  const Result* pinned = paired && !paired->paired->isWithTwin ? paired : nullptr;
  std::vector<ShownColumn> columns{
      {codecHeader(results, &RowKey::label), codecCell},
      {{"Ratio", 100, true, "Original size ÷ compressed size"}, ratioCell},
      shown("compress_mb_s", 114),
      besideSpeed("compress", pinned),
      shown("decompress_mb_s", 128),
      besideSpeed("decompress", pinned),
      spare(shown("peak_memory_bytes", 72, "The codec's own peak, above the buffers")),
      {{"Status", 88, false,
        "estimated: from a part of the data. provisional: the size is exact, and the speeds may still "
        "change. "
        "ok: both are final."},
       statusCell},
      {{"Note", 220, false, {}, true},
       [](const Result& result) {
         return GridCell{.text = qt(briefNoteOn(result)), .color = currentTheme().muted};
       }},
  };
  // Only another build's rows have these, so the others keep their intervals.
  if (paired && !pinned) {
    columns.insert(columns.begin() + 6, besideSpeed("decompress", paired));
    columns.insert(columns.begin() + 4, besideSpeed("compress", paired));
  }
  if (hasLossyRows(results))
    columns.insert(columns.begin() + 2, {spare(maxErrorColumn()), spare(psnrColumn())});
  qsizetype at = 1;
  for (const RowDimension& dimension : rowDimensions()) {
    if (dimension.needsColumnFor(results))
      columns.insert(columns.begin() + at++, {{dimension.heading, 76}, [&](const Result& result) {
                                                return dimensionCell(result, dimension.column);
                                              }});
  }
  if (severalDatasets)
    columns.insert(columns.begin() + 1, {{"Dataset", 136, false}, [](const Result& result) {
                                           return GridCell{qt(result.dataset->title)};
                                         }});
  return columns;
}

}  // namespace

GridCell codecCell(const Result& result) {
  return {.text = qt(result.label()), .marker = markerOf(result, currentTheme()).showing(result.status)};
}

GridCell valueCell(const Result& result, Metric metric) {
  const auto value = valueOf(result, metric);
  if (!value) return {};
  return {.text = qt(figureOf(result, metric)),
          .sortValue = value->median,
          .color = isFinal(result, metric) ? QColor() : currentTheme().muted};
}

GridCell dimensionCell(const RowKey& key, std::string_view column) {
  return {qt(rowDimension(column).text(key)), rowDimension(column).position(key)};
}

Grid lossGrid(const std::shared_ptr<const std::vector<Result>>& results) {
  const auto ratioOrStatus = [](const Result& result) {
    return result.measured() ? valueCell(result, Metric::Ratio) : statusCell(result);
  };
  const auto speeds = [](const Result& result) {
    GridCell cell = valueCell(result, Metric::CompressSpeed);
    if (result.measured()) cell.text += " / " + valueCell(result, Metric::DecompressSpeed).text;
    return cell;
  };
  return gridOf(
      results,
      {{codecHeader(*results, &RowKey::label), codecCell},
       {{"Ratio", 64}, ratioOrStatus},
       maxErrorColumn(),
       psnrColumn(),
       {{"MB/s", 104, true, "Compression / decompression"}, speeds}},
      [](const Result& result) { return qt(result.id()); }, resultTooltip);
}

Grid resultGrid(const std::shared_ptr<const std::vector<Result>>& results) {
  return gridOf(
      results, columnsFor(*results), [](const Result& result) { return qt(result.id()); }, resultTooltip);
}

}  // namespace packscope
