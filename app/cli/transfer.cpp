#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/output.h"
#include "app/cli/progress_bar.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/signals.h"
#include "core/request/route_options.h"
#include "core/tables/transfer_tables.h"
#include "core/transfer/study.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"

namespace packscope {
namespace {

struct Transfer {
  Request request;
  GivenFlags given;
  Output output;

  std::vector<DatasetPtr> loadAtFarEnd(const std::vector<DatasetPtr>& near,
                                       const std::stop_token& stop) const;
  int run();
};

// One for each of `near`. The data never travels, so that machine has to have it already.
std::vector<DatasetPtr> Transfer::loadAtFarEnd(const std::vector<DatasetPtr>& near,
                                               const std::stop_token& stop) const {
  Request there = request;
  InputRequest& input = there.inputs[0];
  input.host = request.farEnd == "here" ? Host() : Host::parse(request.farEnd);
  if (!request.farInput.empty()) input.path = request.farInput;
  const Workplace workplace(input.host);
  if (!input.host.name.empty()) workplace.catalog(request.sources, stop);
  bool failed = false;
  std::vector<DatasetPtr> far = workplace.loadAll(there, stop, failed);
  if (!std::ranges::equal(near, far,
                          [](const DatasetPtr& a, const DatasetPtr& b) { return a->hasSameMessages(*b); })) {
    throw Error("the far end has {} {}. It needs a copy of its own, whose path there --far-input gives",
                far.empty() ? "no" : "other bytes for", near[0]->name);
  }
  return far;
}

int Transfer::run() {
  const std::stop_token stop = stopOnInterrupt();
  requireLink(given);
  Route route = request.question.route;
  const bool hasFarEnd = !request.farEnd.empty();
  const uint64_t chunkBytes = request.chunkBytes().value_or(defaultTransferChunk);
  if (!hasFarEnd && !request.farInput.empty()) throw UsageError("--far-input needs --far-end");
  if (request.farEnd == "here" && request.inputs[0].host.name.empty())
    throw UsageError("--far-end here needs --on, for the near end");
  const Workplace workplace(request.inputs[0].host);
  const Catalog catalog = workplace.catalog(request.sources, stop);
  checkCodecs(request, catalog);
  bool failed = false;
  const std::vector<DatasetPtr> datasets = workplace.loadAll(request, stop, failed);
  if (datasets.empty()) return somethingFailed;
  for (const DatasetPtr& dataset : datasets) checkCanBeSimulated(*dataset);
  const std::vector<Spec> specs = specsOf(request, catalog, datasets, SpecsFor::Link);
  hintOnBounds(request.bounds, datasets, specs);

  const std::vector<DatasetPtr> far = hasFarEnd ? loadAtFarEnd(datasets, stop) : std::vector<DatasetPtr>();
  // Where the far end is this machine, it has only the codecs that it can load itself.
  const std::vector<Spec> farSpecs =
      request.farEnd == "here"
          ? specsOf(request, Workplace().catalog(request.sources), datasets, SpecsFor::Link)
          : specs;
  std::vector<RowKey> plan = planRows(datasets, specs, chunkBytes);
  std::ranges::move(planRows(far, farSpecs, chunkBytes), std::back_inserter(plan));
  plan = planBounds(plan, request.bounds);
  std::ranges::move(planScaling(plan, route.threads), std::back_inserter(plan));
  std::optional<ProgressBar> bar(std::in_place);
  const std::vector<Row> rows = measure(plan, request.engine, bar->listener(), stop);
  failed |= bar->hasLostMachine();
  bar.reset();

  Table table;
  std::string text;
  for (size_t i = 0; i < datasets.size(); ++i) {
    if (hasFarEnd) route.farEnd = far[i];
    const Study study(datasets[i], chunkBytes, rows, route);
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
  return {
      "transfer",
      "Simulate sending data to a remote GPU, raw and through each codec",
      "  packscope-cli transfer cnn-training --link 1gbe\n"
      "  packscope-cli transfer cnn-training --link 10gbe --far-end gpu-server\n"
      "  packscope-cli transfer model.bin -c lz4,zstd:1 --bandwidth 10Gb/s --latency 50us --threads 4 --csv "
      "-",
      joined(
          {transferOptions().storingIn(transfer->request, &transfer->given), {transfer->output.csvOption()}}),
      [transfer] { return transfer->run(); },
  };
}

}  // namespace packscope
