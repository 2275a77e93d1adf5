#include "core/runs/result_tables.h"

#include <fmt/format.h>
#include <algorithm>

#include "core/analysis/frontier.h"
#include "core/base/units.h"

namespace packscope {
namespace {

Cell speedCell(const Result& result, Metric metric) {
  const auto value = valueOf(result, metric);
  return value ? Cell(value->median) : Cell();
}

// One sample has no spread, which is not the same as a spread of 0.
Cell spreadCell(const Result& result, const Estimate& seconds) {
  return result.measured() && result.samples > 1 ? Cell::number(fmt::format("{:.2f}", seconds.spread * 100))
                                                 : Cell();
}

}  // namespace

Table benchTable(const std::vector<Result>& results, const Shortlist& shortlist) {
  Table table{{"dataset",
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
               "pareto_decompress"}};
  const std::vector<bool> pareto = onFrontier(results, Metric::Ratio, Metric::CompressSpeed);
  const std::vector<bool> paretoDecompress = onFrontier(results, Metric::Ratio, Metric::DecompressSpeed);
  for (const size_t i : shortlist.apply(results)) {
    const Result& result = results[i];
    const CodecInfo& codec = *result.spec.codec;
    const auto ifMeasured = [&](const Cell& cell) { return result.measured() ? cell : Cell(); };
    table.rows.push_back(
        {result.dataset,
         result.spec.text,
         codec.name,
         codec.hasLevels() ? Cell(result.spec.level) : Cell(),
         codec.versionText(),
         result.chunkBytes,
         result.spec.threads(),
         result.originalBytes,
         ifMeasured(result.compressedBytes),
         ifMeasured(result.ratio()),
         speedCell(result, Metric::CompressSpeed),
         spreadCell(result, result.compressSeconds),
         speedCell(result, Metric::DecompressSpeed),
         spreadCell(result, result.decompressSeconds),
         result.measured() ? result.samples : 0,
         result.peakMemoryBytes ? ifMeasured(*result.peakMemoryBytes) : Cell(),
         bool{pareto[i]},
         std::string(nameOf(result.status == Status::Pending ? Status::Cancelled : result.status)),
         result.note,
         bool{paretoDecompress[i]}});
  }
  return table;
}

Table readableTable(const std::vector<Result>& results, const Shortlist& shortlist) {
  Table table{{"spec", "ratio", "compress MB/s", "± %", "decompress MB/s", "± %", "samples", "memory",
               "frontier", "status", "note"}};
  const std::vector<bool> pareto = onFrontier(results, Metric::Ratio, Metric::CompressSpeed);
  for (const size_t i : shortlist.apply(results)) {
    const Result& result = results[i];
    const auto rounded = [&](Metric metric) {
      const auto value = valueOf(result, metric);
      return Cell::number(value ? formatNumber(value->median) : "");
    };
    table.rows.push_back({result.spec.text, Cell::number(describeValue(result, Metric::Ratio)),
                          rounded(Metric::CompressSpeed), spreadCell(result, result.compressSeconds),
                          rounded(Metric::DecompressSpeed), spreadCell(result, result.decompressSeconds),
                          result.measured() ? Cell(result.samples) : Cell(),
                          Cell::number(describeValue(result, Metric::Memory)), pareto[i] ? "yes" : "",
                          std::string(nameOf(result.status)), result.note});
  }
  return table;
}

Table paperTable(const std::vector<Result>& results) {
  const bool namesChunks = hasSeveralChunkSizes(results);
  const bool namesDatasets = std::ranges::any_of(
      results, [&](const Result& result) { return result.dataset != results[0].dataset; });
  Table table{{"Codec", "Ratio", "Compress MB/s", "± %", "Decompress MB/s", "± %", "Memory"}};
  if (namesChunks) table.columns.insert(table.columns.begin(), "Chunk");
  if (namesDatasets) table.columns.insert(table.columns.begin(), "Dataset");
  for (const Result& result : results) {
    auto& row = table.rows.emplace_back();
    if (namesDatasets) row.emplace_back(result.dataset);
    if (namesChunks) row.emplace_back(chunkText(result.chunkBytes));
    row.emplace_back(result.spec.label() +
                     (result.status == Status::Ok ? "" : fmt::format(" ({})", nameOf(result.status))));
    row.push_back(Cell::number(describeValue(result, Metric::Ratio)));
    for (const Metric metric : {Metric::CompressSpeed, Metric::DecompressSpeed}) {
      const auto speed = valueOf(result, metric);
      row.push_back(Cell::number(speed ? formatNumber(speed->median) : ""));
      row.push_back(
          Cell::number(speed && result.samples > 1 ? fmt::format("{:.1f}", speed->spread * 100) : ""));
    }
    row.push_back(Cell::number(describeValue(result, Metric::Memory)));
  }
  return table;
}

}  // namespace packscope
