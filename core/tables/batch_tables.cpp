#include "core/tables/batch_tables.h"

#include "core/words/batch_words.h"
#include "core/words/result_words.h"

namespace packscope {

Columns<Result> delayColumns(double linesPerSecond) {
  const auto ofDelay = [=](auto cellOf) {
    return [=](const Result& result) {
      return result.measured() && linesPerBatchOf(result) ? Cell(cellOf(BatchDelay(result, linesPerSecond)))
                                                          : Cell();
    };
  };
  return {{"lines_per_second", ofDelay([=](const BatchDelay& /*delay*/) { return linesPerSecond; }),
           "The rate that the next two assume. These three are there only if an input is cut into lines."},
          {"delay_seconds",
           ofDelay([](const BatchDelay& delay) { return delay.keepsUp() ? delay.seconds().median : Cell(); }),
           "What [batching](method.md#batches) adds for a batch's first line. Empty if the codec cannot keep "
           "up."},
          {"load_pct", ofDelay([](const BatchDelay& delay) { return delay.load * 100; }),
           "The share of the time that is spent compressing, in percent"}};
}

Table readableTable(const BatchSweep& sweep) {
  using Of = const BatchSweep::Series&;
  Columns<BatchSweep::Series> columns{{"spec", [](Of series) { return series[0].name(); }}};
  for (const uint64_t lines : sweep.batches) {
    const auto ofBatch = [lines](auto textOf) {
      return [=](Of series) {
        const auto result = std::ranges::find(series, lines, linesPerBatchOf);
        return Cell::number(result == series.end() ? "" : textOf(*result));
      };
    };
    columns.emplace_back(batchText(lines) + ": ratio",
                         ofBatch([](const Result& result) { return figureOf(result, Metric::Ratio); }));
    columns.emplace_back("delay",
                         ofBatch([&](const Result& result) { return describe(sweep.delayOf(result)); }));
  }
  return tabulate(sweep.series, columns);
}

}  // namespace packscope
