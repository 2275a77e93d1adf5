#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/output.h"
#include "app/cli/slurm_sweep.h"
#include "app/cli/sweep.h"
#include "core/base/error.h"
#include "core/os/signals.h"
#include "core/worker/worker.h"

namespace packscope {
namespace {

struct Bench {
  Request request;
  Output output;
  SweepOptions sweep;
  SlurmOptions slurm;
  std::string dictionaryPath;

  int run();
  TimeSlot timeToLoad() const;
  std::vector<RowKey> planFor(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs) const;
  bool saveDictionary(const RowKey& key, const std::stop_token& stop) const;
};

// The row whose dictionary is to be saved. Those that differ only in their levels or threads share it.
RowKey rowWithDictionary(std::vector<RowKey> plan) {
  std::erase_if(plan, [](const RowKey& key) { return !key.spec.steps.dictionaryBytes; });
  if (hasLossyRows(plan)) std::erase_if(plan, std::not_fn(&RowKey::isLossy));
  const auto kindOf = [](const RowKey& key) {
    return std::tuple(key.dataset, key.chunkBytes, key.spec.codec, key.spec.steps.text(), key.bound);
  };
  if (distinct(plan, kindOf).size() != 1)
    throw UsageError(
        "--save-dictionary needs one input, one chunk size, at most one bound, and one codec with dict+, "
        "such as -c dict+zstd");
  return plan[0];
}

Spec findOrAdd(std::vector<Spec>& specs, const std::string& text, const Catalog& catalog) {
  const std::vector<Spec> named = parseSpecs(text, catalog);
  if (named.size() != 1) throw UsageError("--baseline: '{}' must be one configuration", text);
  if (named[0].steps.rounds) throw UsageError("--baseline: it is a lossless row, so it takes no round+");
  const auto known = std::ranges::find(specs, named[0].canonicalText(), &Spec::canonicalText);
  return known != specs.end() ? *known : *specs.insert(specs.begin(), named[0]);
}

bool Bench::saveDictionary(const RowKey& key, const std::stop_token& stop) const try {
  const std::vector<uint8_t> bytes = Worker().dictionaryToKeep(nextJobOf({key}), *key.dataset, stop);
  return tryWrite(dictionaryPath, std::string(bytes.begin(), bytes.end()));
} catch (const Error& failure) {
  printError(dictionaryPath + " is not written: " + failure.what());
  return false;
}

std::vector<RowKey> Bench::planFor(const std::vector<DatasetPtr>& datasets,
                                   const std::vector<Spec>& specs) const {
  std::vector<DatasetPtr> shaped;
  std::vector<DatasetPtr> others;
  for (const DatasetPtr& dataset : datasets)
    (dataset->cutting.chunkShape.empty() && dataset->cutting.writtenAs == FileFormat::None ? others : shaped)
        .push_back(dataset);
  std::vector<RowKey> keys = planSweep(
      others, specs,
      request.chunkSizes.empty() ? std::vector<uint64_t>{0} : distinct(request.chunkSizes, std::identity()));
  std::ranges::move(planRows(shaped, specs, 0), std::back_inserter(keys));
  if (!request.threadCounts.empty()) keys = planThreads(keys, request.threadCounts);
  return planBounds(keys, request.bounds);
}

// No two previews are alike, so there is none where another process has to find the same bytes.
TimeSlot Bench::timeToLoad() const {
  if (!request.engine.within || sweep.shard || sweep.resumes || slurm.shards || !dictionaryPath.empty())
    return {};
  return TimeSlot::ofNext(timeLeftOf(*request.engine.within) / 5);
}

int Bench::run() {
  sweep.check();
  slurm.check(sweep);
  if (slurm.shards) checkForNodes(request, sweep, output.csvPath());
  const std::stop_token stop = stopOnInterrupt();
  const Workplace workplace(request.inputs[0].host);
  const Catalog catalog = workplace.catalog(request.sources, stop);
  checkCodecs(request, catalog);
  // A wrong baseline too is refused before the data is read.
  if (std::vector<Spec> none; !request.baseline.empty()) findOrAdd(none, request.baseline, catalog);
  if (!request.baseline.empty() && request.engine.refineBudget.count() == 0)
    throw UsageError("--baseline needs some --time for its pairs");
  if (request.linesPerSecond != usualLinesPerSecond && !request.inputs[0].reading.cuttings[0].linesPerMessage)
    throw UsageError("--lines-per-second goes with --batch or --records lines");
  if (dictionaryPath == "-") throw UsageError("--save-dictionary needs a file's name");
  if (!dictionaryPath.empty() && !request.inputs[0].host.name.empty())
    throw UsageError(
        "--save-dictionary: a dictionary is pieces of the data, and with --on the data never travels");
  if (const Shortlist& shortlist = request.shortlist;
      shortlist.by == Metric::LinkTime ||
      std::ranges::count(shortlist.requirements, Metric::LinkTime, &Requirement::metric) > 0) {
    throw UsageError("bench knows no link; transfer and recommend rank by time on one");
  }

  // Sizes and shapes are rivals, so the sizes need the items uncut.
  if (std::vector<Cutting>& cuttings = request.inputs[0].reading.cuttings;
      !request.chunkSizes.empty() &&
      (!cuttings[0].chunkShape.empty() || cuttings[0].writtenAs != FileFormat::None))
    cuttings.emplace(cuttings.begin());
  bool failed = false;
  const std::vector<DatasetPtr> datasets = workplace.loadAll(request, stop, failed, timeToLoad());
  if (datasets.empty()) return somethingFailed;
  std::vector<Spec> specs = withPlainCopy(specsOf(request, catalog, datasets, SpecsFor::Chart), catalog);
  if (!request.baseline.empty()) request.engine.baseline = findOrAdd(specs, request.baseline, catalog);
  hintOnBounds(request.bounds, datasets, specs);
  const Plan plan(planFor(datasets, specs), request.engine.baseline);
  const auto toSave = dictionaryPath.empty() ? std::nullopt : std::optional(rowWithDictionary(plan.keys()));
  const std::unique_ptr<WriteLock> lock = lockRunFile(sweep.jsonPath);
  const SweepResult swept = slurm.shards ? measureOnSlurm(slurm, plan, request, sweep, output.csvPath(), stop)
                                         : measureSweep(plan, request, sweep, stop);
  failed |= !swept.save(sweep.jsonPath);
  failed |= toSave && !saveDictionary(*toSave, stop);
  failed |= !swept.report(request, output, sweep.jsonPath);
  return failed || stop.stop_requested() ? somethingFailed : success;
}

}  // namespace

Command benchCommand() {
  const auto bench = std::make_shared<Bench>();
  return {
      "bench",
      "Measure ratio, speed and memory",
      "  packscope-cli bench lm-serving\n"
      "  packscope-cli bench model.bin logs/ -c lz4,zstd:-5..19,xz:6 --csv results.csv\n"
      "  packscope-cli bench climate.nc --contents --chunk 17x16x16\n"
      "  packscope-cli bench climate.nc --error 0.1% -c tensor:2,zfp,round+shuffle+zstd\n"
      "  packscope-cli bench requests.jsonl --records lines -c zstd,dict+zstd,stream+zstd\n"
      "  packscope-cli bench app.log --batch 1 --batch 10 --batch 100 --lines-per-second 5000\n"
      "  packscope-cli bench model.bin --chunk 1MiB --threads 1,2,4,8\n"
      "  packscope-cli bench model.bin -c zstd:3,zstd@new:3 --library new=/opt/zstd\n"
      "  packscope-cli bench model.bin --preset Thorough --chunk 64KiB --time 1min --json run.json\n"
      "  packscope-cli bench data/ --preset All --slurm 20 --sbatch '-p short -t 30' --json run.json\n"
      "  packscope-cli bench model.bin --plugin old.so --plugin new.so -c new --baseline old",
      joined({benchOptions().storingIn(bench->request),
              {bench->output.csvOption()},
              sweepOptions().storingIn(bench->sweep),
              bench->slurm.options("Measure N shards as a Slurm job array, and merge them"),
              {writing({"--save-dictionary", "FILE",
                        "Train a dict+ spec's dictionary on all messages, and keep it",
                        storeIn(bench->dictionaryPath)})}}),
      [bench] { return bench->run(); },
  };
}

}  // namespace packscope
