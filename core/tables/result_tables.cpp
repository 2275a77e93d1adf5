#include "core/tables/result_tables.h"

#include <fmt/format.h>

#include "core/analysis/frontier.h"
#include "core/base/text.h"
#include "core/tables/batch_tables.h"
#include "core/tables/result_columns.h"
#include "core/words/analysis_words.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"

namespace packscope {
namespace {

std::vector<Result> markedAndNarrowed(const std::vector<Result>& results, const Shortlist& shortlist) {
  const std::vector<bool> compressing = onFrontier(results, Metric::Ratio, Metric::CompressSpeed);
  const std::vector<bool> decompressing = onFrontier(results, Metric::Ratio, Metric::DecompressSpeed);
  std::vector<Result> shown;
  for (const size_t i : shortlist.apply(results)) {
    shown.push_back(results[i]);
    shown.back().isOnCompressFrontier = compressing[i];
    shown.back().isOnDecompressFrontier = decompressing[i];
  }
  return shown;
}

Columns<Result> forPeople(const std::vector<std::string_view>& names) {
  Columns<Result> columns;
  for (const std::string_view name : names)
    columns.emplace_back(resultColumn(name).heading, resultColumn(name).rounded);
  return columns;
}

}  // namespace

Table benchTable(const std::vector<Result>& results, const Shortlist& shortlist, double linesPerSecond) {
  Columns<Result> columns;
  for (const char* name : {"dataset",
                           "spec",
                           "codec",
                           "level",
                           "library_version",
                           "chunk_bytes",
                           "threads",
                           "original_bytes",
                           "compressed_bytes",
                           "ratio",
                           "compress_mb_s",
                           "compress_spread_pct",
                           "decompress_mb_s",
                           "decompress_spread_pct",
                           "samples",
                           "peak_memory_bytes",
                           "pareto",
                           "status",
                           "note",
                           "pareto_decompress",
                           "compress_interval_pct",
                           "decompress_interval_pct",
                           "cutting",
                           "stored_bytes",
                           "container_bytes",
                           "contexts",
                           "setup_bytes",
                           "training_seconds"})
    columns.push_back(csvColumn<Result>(name, std::identity()));
  for (const std::string_view name : baselineColumnsFor(results))
    columns.push_back(csvColumn<Result>(name, std::identity()));
  for (const char* name : {"error_bound", "max_error", "psnr_db", "machine", "error_item", "error_unit",
                           "absolute_bound", "ratio_interval_pct"})
    columns.push_back(csvColumn<Result>(name, std::identity()));
  if (std::ranges::any_of(results, linesPerBatchOf))
    std::ranges::move(delayColumns(linesPerSecond), std::back_inserter(columns));
  return tabulate(markedAndNarrowed(results, shortlist), withDimensions(columns, std::identity()));
}

Table readableTable(const std::vector<Result>& results, const Shortlist& shortlist) {
  Columns<Result> columns =
      forPeople({"spec", "ratio", "compress_mb_s", "compress_interval_pct", "decompress_mb_s",
                 "decompress_interval_pct", "samples", "peak_memory_bytes", "pareto", "status", "note"});
  const Columns<Result> paired = forPeople(baselineColumnsFor(results));
  columns.insert(columns.end() - 3, paired.begin(), paired.end());
  if (hasLossyRows(results)) {
    const Columns<Result> errors = forPeople({"max_error", "psnr_db"});
    columns.insert(columns.begin() + 2, errors.begin(), errors.end());
  }
  if (hasEstimates(results)) columns.insert(columns.begin() + 2, forPeople({"ratio_interval_pct"})[0]);
  for (TableColumn<Result>& column : columns) {
    if (!column.name.starts_with("PSNR")) column.name.replace(0, 1, lowercase(column.name.substr(0, 1)));
  }
  return tabulate(markedAndNarrowed(results, shortlist), columns);
}

Table paperTable(const std::vector<Result>& results) {
  std::vector<std::string_view> names{"label",
                                      "ratio",
                                      "compress_mb_s",
                                      "compress_interval_pct",
                                      "decompress_mb_s",
                                      "decompress_interval_pct",
                                      "peak_memory_bytes"};
  if (hasLossyRows(results)) names.insert(names.begin() + 2, {"max_error", "absolute_bound", "psnr_db"});
  if (hasEstimates(results)) names.insert(names.begin() + 2, "ratio_interval_pct");
  size_t at = 0;
  for (const RowDimension& dimension : rowDimensions()) {
    if (dimension.needsColumnFor(results)) names.insert(names.begin() + at++, dimension.column);
  }
  if (datasetsOf(results).size() > 1) names.insert(names.begin(), "dataset");
  std::ranges::copy(baselineColumnsFor(results), std::back_inserter(names));
  return tabulate(results, forPeople(names));
}

Table comparisonTable(const Comparison& comparison, const std::vector<Metric>& metrics) {
  struct Line {
    const Match& match;
    Metric metric;
  };
  std::vector<Line> lines;
  for (const Match& match : comparison.matches) {
    for (const Metric metric : metrics) lines.push_back({match, metric});
  }
  const auto before = [](const Line& line) -> const Result& { return line.match.before; };
  const auto ofKey = [&](const char* name) { return csvColumn<Line>(name, before); };
  const auto figure = [](Result Match::*side) {
    return
        [side](const Line& line) { return resultColumn(infoOf(line.metric).column).exact(line.match.*side); };
  };
  const auto percent = [](double Change::*part) {
    return [part](const Line& line) {
      return Cell::number(line.match.after.measured()
                              ? fmt::format("{:.2f}", line.match.change(line.metric).*part * 100)
                              : "");
    };
  };
  return tabulate<Line>(
      lines,
      withDimensions<Line>(
          {ofKey("dataset"),
           ofKey("spec"),
           ofKey("chunk_bytes"),
           {"metric", [](const Line& line) { return std::string(infoOf(line.metric).column); },
            "The column of `bench` that this line compares"},
           {"before", figure(&Match::before), "Its value in the earlier run"},
           {"after", figure(&Match::after), "Its value in the later run"},
           {"change_pct", percent(&Change::fraction), "The change as it was measured, in percent"},
           {"verdict", [](const Line& line) { return std::string(verdictOn(line.match, line.metric)); },
            "`same`, `within noise`, `better`, `worse`, `too few samples`, `absent`, or the status of a row "
            "that no longer works"},
           {"gain_pct", percent(&Change::gain),
            "The improvement in percent, after allowing for a change in the machine's own speed"},
           {"noise_pct", percent(&Change::noise), "The gain or loss that is still within noise"},
           ofKey("cutting"),
           ofKey("contexts"),
           ofKey("error_bound"),
           ofKey("machine")},
          before));
}

Table heatTable(const HeatMap& map) {
  using Of = const HeatMap::Entry&;
  std::vector<HeatMap::Entry> entries;
  for (const HeatMap::Line& line : map.lines) {
    for (const auto& entry : line.entries) {
      if (entry) entries.push_back(*entry);
    }
  }
  const auto ofResult = [](const char* name) {
    return csvColumn<HeatMap::Entry>(name, &HeatMap::Entry::result);
  };
  const MetricInfo& info = infoOf(map.metric);
  const auto ifKnown = [&](Of entry, double figure) {
    return valueOf(entry.result, map.metric) ? Cell(figure) : Cell();
  };
  return tabulate<HeatMap::Entry>(
      entries, withDimensions<HeatMap::Entry>(
                   {ofResult("dataset"),
                    ofResult("spec"),
                    ofResult("chunk_bytes"),
                    {"metric", [&](Of) { return std::string(info.name); }, "The figure that the map shows"},
                    {"value",
                     [&](Of entry) {
                       return ifKnown(entry, valueOf(entry.result, map.metric).value_or(Estimate()).median);
                     },
                     "Its value"},
                    {"unit", [&](Of) { return std::string(info.unit()); }, "Its unit"},
                    {"share_of_best_pct", [&](Of entry) { return ifKnown(entry, entry.shareOfBest * 100); },
                     "How near it comes to the best on this dataset, in percent"},
                    {"best", [](Of entry) { return entry.wins; },
                     "Whether it is the best on this dataset, alone or in a tie"},
                    {"status", [](Of entry) { return resultColumn("status").rounded(entry.result); },
                     "As for `bench`, or `pending`"},
                    ofResult("note"),
                    ofResult("cutting")},
                   &HeatMap::Entry::result));
}

Table readableTable(const HeatMap& map) {
  const MetricInfo& info = infoOf(map.metric);
  Columns<HeatMap::Line> columns{
      {lowercase(info.title) + (info.kind == MetricInfo::Speed ? ", MB/s" : ""), &HeatMap::Line::name}};
  for (size_t i = 0; i < map.columns.size(); ++i) {
    columns.emplace_back(labelOf(map.columns[i], map.hasChunkSizes), [&map, i](const HeatMap::Line& line) {
      return Cell::number(line.entries[i] ? figureOf(map, *line.entries[i]) : "");
    });
  }
  return tabulate(map.lines, columns);
}

}  // namespace packscope
