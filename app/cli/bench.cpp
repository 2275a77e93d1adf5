#include "app/cli/commands.h"
#include "app/cli/measuring_options.h"
#include "app/cli/output.h"
#include "app/cli/slurm_sweep.h"
#include "app/cli/sweep.h"
#include "app/named_files.h"
#include "app/shortlist_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/codecs/presets.h"
#include "core/os/signals.h"
#include "core/request/choices.h"
#include "core/tables/result_tables.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "core/worker/installed_codecs.h"
#include "core/worker/worker.h"

namespace packscope {
namespace {

struct Bench {
  MeasuringOptions measuring;
  Output output;
  SweepOptions sweep;
  SlurmOptions slurm;
  std::string baseline;
  Shortlist shortlist;
  std::vector<uint64_t> chunkSizes;
  std::vector<unsigned> threadCounts;
  std::string dictionaryPath;

  int run();
  std::vector<RowKey> planFor(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs) const;
  bool saveDictionary(const RowKey& key, const std::stop_token& stop) const;
};

// "4", "1,2,4" or "1..8".
void addThreadCounts(std::vector<unsigned>& counts, const std::string& text) {
  for (const std::string& part : split(text, ',')) {
    const size_t dots = part.find("..");
    const unsigned first = parseCount(part.substr(0, dots), mostThreads);
    const unsigned last = dots == part.npos ? first : parseCount(part.substr(dots + 2), mostThreads);
    if (last < first) throw UsageError("the range {} runs backwards", part);
    for (unsigned count = first; count <= last; ++count) {
      if (std::ranges::count(counts, count) == 0) counts.push_back(count);
    }
  }
}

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

std::string report(const Run& run, const std::vector<Result>& results, const Shortlist& shortlist) {
  std::string text;
  const bool namesChunks = hasSeveralChunkSizes(results);
  const bool isOpened = std::ranges::any_of(run.datasets(), &Dataset::isOpened);
  auto groups = byConditions(results);
  if (hasSeveralInputs(run.rows))
    std::ranges::move(byConditions(totals(results)), std::back_inserter(groups));
  for (const auto& group : groups) {
    text += fmt::format("{}\n{}{}\n", printable(labelOf(group[0], namesChunks)),
                        toAligned(readableTable(group, shortlist)), toText(headlines(leadersOf(group))));
    if (const auto saving = savingOf(group); saving && isOpened) text += printable(describe(*saving)) + '\n';
    text += '\n';
  }
  if (const auto paired =
          std::ranges::find_if(results, [](const Result& result) { return result.paired.has_value(); });
      paired != results.end())
    text += fmt::format("× is the speed over that of {}, from samples taken back to back.\n",
                        baselineOf(*paired->paired));
  for (const DatasetPtr& dataset : run.datasets()) {
    if (!dataset->notRecorded.empty()) text += printable(trimmed(gapsOf(*dataset))) + '\n';
  }
  if (const std::string disclosure = disclosureOn(run); !disclosure.empty()) text += disclosure + '\n';
  return text + printable(captionOf(run)) + '\n';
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
  std::vector<RowKey> keys =
      planSweep(others, specs, chunkSizes.empty() ? std::vector<uint64_t>{0} : chunkSizes);
  std::ranges::move(planRows(shaped, specs, 0), std::back_inserter(keys));
  if (!threadCounts.empty()) keys = planThreads(keys, threadCounts);
  return planBounds(keys, measuring.bounds);
}

int Bench::run() {
  sweep.check();
  slurm.check(measuring, sweep, output.csvPath());
  const std::stop_token stop = stopOnInterrupt();
  const Catalog catalog = measuring.catalog(stop);
  std::vector<Spec> specs = withPlainCopy(measuring.specs(catalog), catalog);
  if (!baseline.empty()) measuring.engine.baseline = findOrAdd(specs, baseline, catalog);
  if (!baseline.empty() && measuring.engine.refineBudget.count() == 0)
    throw UsageError("--baseline needs some --time for its pairs");
  if (dictionaryPath == "-") throw UsageError("--save-dictionary needs a file's name");
  if (!dictionaryPath.empty() && measuring.inputs.on)
    throw UsageError(
        "--save-dictionary: a dictionary is pieces of the data, and with --on the data never travels");
  if (shortlist.by == Metric::LinkTime ||
      std::ranges::count(shortlist.requirements, Metric::LinkTime, &Requirement::metric) > 0) {
    throw UsageError("bench knows no link; transfer and recommend rank by time on one");
  }

  bool failed = false;
  const std::vector<DatasetPtr> datasets = measuring.loadInputs(stop, failed);
  if (datasets.empty()) return somethingFailed;
  measuring.hintOnBounds(datasets, specs);
  const Plan plan(planFor(datasets, specs), measuring.engine.baseline);
  const auto toSave = dictionaryPath.empty() ? std::nullopt : std::optional(rowWithDictionary(plan.keys()));
  const std::unique_ptr<WriteLock> lock = lockRunFile(sweep.jsonPath);
  const Swept swept =
      slurm.shards ? slurm.measure(plan, sweep, stop) : sweep.measure(plan, measuring.engine, stop);
  const Run& run = swept.run;
  failed |= swept.hasFailed;

  std::vector<Result> results = resultsOf(run.rows);
  if (const std::optional<Spec>& spec = measuring.engine.baseline) keepPairsWith(spec->text, results);
  failed |=
      !sweep.jsonPath.empty() && !trySave(sweep.jsonPath, swept.withOtherRows ? *swept.withOtherRows : run);
  failed |= toSave && !saveDictionary(*toSave, stop);
  failed |= reportFailures(run.rows);
  failed |= !output.write(
      benchTable(results, shortlist),
      isStandardOutput(sweep.jsonPath) || run.rows.empty() ? "" : report(run, results, shortlist),
      Steadiness(run.rows));

  return failed || stop.stop_requested() ? somethingFailed : success;
}

}  // namespace

Command benchCommand() {
  const auto bench = std::make_shared<Bench>();
  MeasuringOptions& measuring = bench->measuring;
  return {
      "bench",
      "Measure ratio, speed and memory",
      "  packscope-cli bench lm-serving\n"
      "  packscope-cli bench model.bin logs/ -c lz4,zstd:-5..19,xz:6 --csv results.csv\n"
      "  packscope-cli bench climate.nc --contents --chunk 17x16x16\n"
      "  packscope-cli bench climate.nc --error 0.1% -c tensor:2,zfp,round+shuffle+zstd\n"
      "  packscope-cli bench requests.jsonl --records lines -c zstd,dict+zstd,stream+zstd\n"
      "  packscope-cli bench model.bin --chunk 1MiB --threads 1,2,4,8\n"
      "  packscope-cli bench model.bin -c zstd:3,zstd@new:3 --library new=/opt/zstd\n"
      "  packscope-cli bench model.bin --preset Thorough --chunk 64KiB --time 1min --json run.json\n"
      "  packscope-cli bench data/ --preset All --slurm 20 --sbatch '-p short -t 30' --json run.json\n"
      "  packscope-cli bench model.bin --plugin old.so --plugin new.so -c new --baseline old",
      joined(
          {bench->slurm.passedOn(joined(
               {measuring.inputs.options(
                    Option::RequiredList,
                    "Compress in independent chunks of this size or shape; it may be repeated (whole)",
                    [bench](uint64_t bytes) {
                      if (std::ranges::count(bench->chunkSizes, bytes) == 0)
                        bench->chunkSizes.push_back(bytes);
                    },
                    true),
                measuring.codecOptions(defaultPreset),
                {{"--threads", "K", "Run K contexts over the chunks at once; also 1,2,4 or 1..8",
                  [bench](const std::string& text) { addThreadCounts(bench->threadCounts, text); },
                  Option::Repeated},
                 {"--baseline", "SPEC", "Give each speed against this configuration's, from paired samples",
                  storeIn(bench->baseline), Option::Value, choices::codecs}},
                measuring.engineOptions()})),
           shortlistOptions(bench->shortlist),
           {{"--frontier", "", "Show only the frontier of ratio and compression speed",
             [bench](const std::string& /*flag*/) {
               bench->shortlist.frontiers = {{Metric::Ratio, Metric::CompressSpeed}};
             },
             Option::Flag}},
           {bench->output.csvOption()},
           bench->sweep.options(),
           bench->slurm.options(),
           {writing({"--save-dictionary", "FILE",
                     "Train a dict+ spec's dictionary on all messages, and keep it",
                     storeIn(bench->dictionaryPath)})}}),
      [bench] { return bench->run(); },
  };
}

}  // namespace packscope
