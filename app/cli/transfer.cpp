#include "app/cli/commands.h"
#include "app/cli/measuring_options.h"
#include "app/cli/output.h"
#include "app/route_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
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
  std::optional<std::shared_ptr<RemoteMachine>> farEnd;  // Null for this machine.
  std::string farInput;

  std::vector<DatasetPtr> loadAtFarEnd(const std::vector<DatasetPtr>& near,
                                       const std::stop_token& stop) const;
  int run();
};

// One for each of `near`. The data never travels, so that machine has to have it already.
std::vector<DatasetPtr> Transfer::loadAtFarEnd(const std::vector<DatasetPtr>& near,
                                               const std::stop_token& stop) const {
  MeasuringOptions there = measuring;
  there.inputs = measuring.inputs.elsewhere(*farEnd, farInput);
  if (*farEnd) there.catalog(stop);
  bool failed = false;
  std::vector<DatasetPtr> far = there.loadInputs(stop, failed);
  if (!std::ranges::equal(near, far,
                          [](const DatasetPtr& a, const DatasetPtr& b) { return a->hasSameMessages(*b); })) {
    throw Error("the far end has {} {}. It needs a copy of its own, whose path there --far-input gives",
                far.empty() ? "no" : "other bytes for", near[0]->name);
  }
  return far;
}

int Transfer::run() {
  const std::stop_token stop = stopOnInterrupt();
  Route route = routing.route();
  if (!farEnd && !farInput.empty()) throw UsageError("--far-input needs --far-end");
  if (farEnd && !*farEnd && !measuring.inputs.on)
    throw UsageError("--far-end here needs --on, for the near end");
  const std::vector<Spec> specs = measuring.specs(measuring.catalog(stop));
  bool failed = false;
  const std::vector<DatasetPtr> datasets = measuring.loadInputs(stop, failed);
  if (datasets.empty()) return somethingFailed;
  for (const DatasetPtr& dataset : datasets) checkCanBeSimulated(*dataset);
  measuring.hintOnBounds(datasets, specs);

  const std::vector<DatasetPtr> far = farEnd ? loadAtFarEnd(datasets, stop) : std::vector<DatasetPtr>();
  // Where the far end is this machine, it has only the codecs that it can load itself.
  const std::vector<Spec> farSpecs =
      farEnd && !*farEnd ? measuring.specs(measuring.sources.catalog()) : specs;
  std::vector<RowKey> plan = planRows(datasets, specs, measuring.chunkBytes);
  std::ranges::move(planRows(far, farSpecs, measuring.chunkBytes), std::back_inserter(plan));
  plan = planBounds(plan, measuring.bounds);
  std::ranges::move(planScaling(plan, route.threads), std::back_inserter(plan));
  const std::vector<Row> rows = measuring.measure(plan, stop, failed);

  Table table;
  std::string text;
  for (size_t i = 0; i < datasets.size(); ++i) {
    if (farEnd) route.farEnd = far[i];
    const Study study(datasets[i], measuring.chunkBytes, rows, route);
    table.append(transferTable(study));
    text += (i ? "\n" : "") + reportOn(study) + printable(verdictOn(study)) + '\n';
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
      "  packscope-cli transfer cnn-training --link 10gbe --far-end gpu-server\n"
      "  packscope-cli transfer model.bin -c lz4,zstd:1 --bandwidth 10Gb/s --latency 50us --threads 4 --csv "
      "-",
      joined({measuring.inputOptions(),
              measuring.codecOptions("Quick"),
              transfer->routing.options(),
              {{"--far-end", "HOST", "Time the far end's work on that machine, or 'here' with --on",
                [transfer](const std::string& text) {
                  transfer->farEnd =
                      text == "here" ? nullptr : std::make_shared<RemoteMachine>(Host::parse(text));
                }},
               {"--far-input", "PATH", "Where that machine has the same data (as INPUT)",
                storeIn(transfer->farInput)}},
              measuring.engineOptions(),
              {transfer->output.csvOption()}}),
      [transfer] { return transfer->run(); },
  };
}

}  // namespace packscope
