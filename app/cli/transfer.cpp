#include "app/cli/commands.h"
#include "app/cli/measuring_options.h"
#include "app/cli/output.h"
#include "app/cli/progress_bar.h"
#include "app/route_options.h"
#include "core/os/signals.h"
#include "core/tables/transfer_tables.h"
#include "core/transfer/study.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "core/worker/installed_codecs.h"

namespace packscope {
namespace {

struct Transfer {
  MeasuringOptions measuring;
  RouteOptions routing;
  Output output;

  int run();
};

int Transfer::run() {
  const std::stop_token stop = stopOnInterrupt();
  const Route route = routing.route();
  const std::vector<Spec> specs = measuring.specs(measuring.sources.catalog());
  bool failed = false;
  const std::vector<DatasetPtr> datasets = measuring.loadInputs(stop, failed);
  if (datasets.empty()) return somethingFailed;
  for (const DatasetPtr& dataset : datasets) checkCanBeSimulated(*dataset);
  measuring.hintOnBounds(datasets, specs);

  std::vector<RowKey> plan = planBounds(planRows(datasets, specs, measuring.chunkBytes), measuring.bounds);
  std::ranges::move(planScaling(plan, route.threads), std::back_inserter(plan));
  const std::vector<Row> rows = measure(plan, measuring.engine, ProgressBar().listener(), stop);

  Table table;
  std::string text;
  for (size_t i = 0; i < datasets.size(); ++i) {
    const Study study(datasets[i], measuring.chunkBytes, rows, route);
    table.append(transferTable(study));
    text += (i ? "\n" : "") + reportOn(study) + verdictOn(study) + '\n';
  }
  if (const std::string disclosure = disclosureOn({rows}); !disclosure.empty()) text += disclosure + '\n';
  reportUnsupported(rows);
  failed |= reportFailures(rows);
  failed |= !output.write(table, text, Steadiness(rows));
  return failed || stop.stop_requested() ? somethingFailed : success;
}

}  // namespace

Command transferCommand() {
  const auto transfer = std::make_shared<Transfer>();
  MeasuringOptions& measuring = transfer->measuring;
  measuring.chunkBytes = defaultTransferChunk;
  return {
      "transfer",
      "Simulate sending data to a remote GPU, raw and through each codec",
      "  packscope-cli transfer cnn-training --link 1gbe\n"
      "  packscope-cli transfer model.bin -c lz4,zstd:1 --bandwidth 10Gb/s --latency 50us --threads 4 --csv "
      "-",
      joined({measuring.inputOptions(),
              measuring.codecOptions("Quick"),
              transfer->routing.options(),
              measuring.engineOptions(),
              {transfer->output.csvOption()}}),
      [transfer] { return transfer->run(); },
  };
}

}  // namespace packscope
