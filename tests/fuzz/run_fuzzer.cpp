// A saved run or lzbench's CSV that is accepted can be analysed in every way, and saved again.
#include "core/analysis/chunk_sweep.h"
#include "core/analysis/heat_map.h"
#include "core/runs/comparison.h"
#include "core/runs/lzbench.h"
#include "core/runs/merge.h"
#include "core/runs/run_file.h"
#include "core/tables/result_tables.h"
#include "core/tables/transfer_tables.h"
#include "core/transfer/study.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "tests/fuzz/fuzzing.h"

using namespace packscope;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const FuzzFolder folder;
  const std::string_view text = textOf(data, size);
  const auto run = unlessRefused([&] {
    return hasLzbenchHeader(text) ? Run{rowsFromLzbench(text, {})}
                                  : readRunFile(folder.write("run.json", text));
  });
  if (!run) return 0;

  const std::vector<Result> results = resultsOn({}, run->rows);
  require(benchTable(results).rows.size() == run->rows.size());
  toAligned(paperTable(totals(results)));
  headlines(leadersOf(results));
  captionOf(*run);
  toCsv(comparisonTable(Comparison(*run, *run)));
  for (const MetricInfo& info : metrics()) readableTable(HeatMap(results, info.metric, true));
  for (const DatasetPtr& dataset : run->datasets()) {
    std::vector<Row> rows = run->rows;
    std::erase_if(rows, [&](const Row& row) { return row.dataset != dataset; });
    ChunkSweep(*dataset, resultsOf(rows)).costOfSmallChunks(Metric::CompressSpeed);
    if (countChunks(dataset->messages, rows[0].chunkBytes) < 1000)
      reportOn(Study(dataset, rows[0].chunkBytes, rows, {}));
  }
  require(readRunFile(folder.write("again.json", toJsonText(*run).json)).rows.size() == run->rows.size());
  if (const auto merged = unlessRefused([&] { return mergeRuns({*run, *run}).run; }))
    require(readRunFile(folder.write("merged.json", toJsonText(*merged).json)).rows.size() ==
            merged->rows.size());
  return 0;
}
