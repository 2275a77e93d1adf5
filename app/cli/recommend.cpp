#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/measuring_options.h"
#include "app/cli/output.h"
#include "app/cli/progress_bar.h"
#include "app/route_options.h"
#include "app/shortlist_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/codecs/presets.h"
#include "core/os/signals.h"
#include "core/recommend/search.h"
#include "core/tables/advice_tables.h"
#include "core/tables/transfer_tables.h"
#include "core/words/advice_words.h"
#include "core/words/result_words.h"
#include "core/worker/installed_codecs.h"

namespace packscope {
namespace {

struct Recommend {
  MeasuringOptions measuring;
  RouteOptions routing;
  Output output;
  std::optional<uint64_t> chunkBytes;
  Question asked;
  bool hasStorageTerms = false;

  std::vector<Option> questionOptions();
  Question question() const;
  int run();
};

std::vector<Option> Recommend::questionOptions() {
  using Text = const std::string&;
  const auto term = [this](double StorageTerms::*figure, double (*parse)(std::string_view)) {
    return [this, figure, parse](Text text) {
      asked.storage.*figure = parse(text);
      hasStorageTerms = true;
    };
  };
  const StorageTerms usual;
  return {
      {"--for", "GOAL", "The least time for a transfer (the default) or a download, or the cheapest storage",
       [this](Text text) { asked.goal = parseGoal(text); }, Option::Value,
       oneOf({"transfer", "download", "storage"})},
      {"--format", "NAME", "Only what hdf5, netcdf, zarr or parquet can store; it implies --contents",
       [this](Text text) {
         asked.format = parseRecipeTarget(text);
         measuring.inputs.opensAll |= asked.format->isFileFormat();
         measuring.inputs.writtenAs = asked.format->format;
       },
       Option::Value, oneOf({"hdf5", "netcdf", "zarr", "parquet"})},
      requireOption(asked.requirements),
      {"--months", "N", fmt::format("For storage: how long the data is kept ({})", usual.months),
       term(&StorageTerms::months, parseMonths)},
      {"--reads", "N", fmt::format("For storage: how often all of it is read in that time ({})", usual.reads),
       term(&StorageTerms::reads, parseAmount)},
      {"--storage-price", "PRICE",
       fmt::format("Of a TB for a month ({}), or such as 0.02/GB", usual.pricePerTBMonth),
       term(&StorageTerms::pricePerTBMonth, parseStoragePrice)},
      {"--cpu-price", "PRICE", fmt::format("Of a core for an hour ({})", usual.pricePerCoreHour),
       term(&StorageTerms::pricePerCoreHour, parseAmount)}};
}

Question Recommend::question() const {
  Question question = asked;
  const bool isStorage = asked.goal == Goal::Storage;
  if (isStorage && routing.namesLink()) throw UsageError("storage knows no link; --for download does");
  if (!isStorage && hasStorageTerms) throw UsageError("months, reads and prices go with --for storage");
  question.route = isStorage ? routing.withoutLink() : routing.route();
  if (asked.goal == Goal::Download && !routing.namesBus()) question.route.bus = findBus("none");
  question.check();
  return question;
}

std::string reportOn(const Recommendation& found, const Catalog& catalog) {
  const Question& question = found.question;
  const std::string head = question.goal == Goal::Transfer
                               ? reportOn(found.study)
                               : fmt::format("{}\n{}\n{}\n", printable(describeBriefly(*found.study.dataset)),
                                             printable(describe(question)), toAligned(readableTable(found)));
  return fmt::format("{}{}{}\n{}\n{}", head, describeSearch(found.findings), describeRules(question),
                     printable(adviceOn(found) + ' ' + limitsOf(found)), howToApply(found, catalog));
}

int Recommend::run() {
  const std::stop_token stop = stopOnInterrupt();
  SearchRequest request{
      .dataset = nullptr,
      .catalog = measuring.catalog(stop),
      .question = question(),
      .budget = measuring.isTimeGiven ? measuring.engine.refineBudget : usualBudgetOf(asked.goal),
      .engine = measuring.engine,
      .chunkBytes = chunkBytes,
      .bounds = measuring.bounds};
  if (measuring.inputs.writtenAs != FileFormat::None)
    measuring.inputs.writtenChunkBytes = std::exchange(request.chunkBytes, std::nullopt);
  if (request.budget.count() == 0) throw UsageError("--time: a search needs some time");
  if (!measuring.specLists.empty() || !measuring.preset.empty())
    request.specs = measuring.specs(request.catalog);
  // On more, the slow codecs that win these goals would not be measured in the time.
  if (asked.goal != Goal::Transfer) measuring.inputs.usualSampleBytes = 16 * MiB;
  bool failed = false;
  const std::vector<DatasetPtr> datasets = measuring.loadInputs(stop, failed);
  if (datasets.empty()) return somethingFailed;
  if (measuring.inputs.writtenAs != FileFormat::Parquet) {
    measuring.hintOnBounds(
        datasets, request.specs.empty() || asked.format ? boundedSpecs(request.catalog) : request.specs);
  } else if (!request.bounds.empty()) {
    printError(
        "--error is not used: Parquet's pages are encoded before a codec sees them, so every value stays "
        "exact");
  }

  Table table;
  std::string text;
  Steadiness steadiness{std::vector<Row>()};
  for (size_t i = 0; i < datasets.size() && (i == 0 || !stop.stop_requested()); ++i) {
    checkCanBeSimulated(*(request.dataset = datasets[i]));
    const Recommendation found = recommend(request, ProgressBar().listener().onProgress, stop);
    for (const Row& row : found.findings.failed)
      printError(fmt::format("{} is left out: {}", row.name(), row.problem));
    if (!found.hasAnswer()) {
      printError(fmt::format("{}: {}", request.dataset->name, adviceOn(found)));
      failed = true;
      continue;
    }
    table.append(recommendationTable(found));
    text += (text.empty() ? "" : "\n") + reportOn(found, request.catalog);
    if (steadiness.cause == Steadiness::Cause::None) steadiness = found.steadiness;
  }
  return !text.empty() && output.write(table, text, steadiness) && !failed && !stop.stop_requested()
             ? success
             : somethingFailed;
}

}  // namespace

Command recommendCommand() {
  const auto command = std::make_shared<Recommend>();
  MeasuringOptions& measuring = command->measuring;
  return {
      "recommend",
      "Find the best codec, level, steps and chunk size for a transfer, a download or storage",
      "  packscope-cli recommend model.safetensors --link 10gbe --threads 4\n"
      "  packscope-cli recommend cnn-training --bandwidth 300Mb/s --latency 2ms --time 30s --csv -\n"
      "  packscope-cli recommend release.tar --for download --bandwidth 100Mb/s --require 'memory<=100MB'\n"
      "  packscope-cli recommend climate.nc --for storage --format netcdf --volume 40TB --months 60",
      joined({measuring.inputs.options(Option::Required,
                                       "Keep to this chunk size, or cut arrays into this shape",
                                       [command](uint64_t bytes) { command->chunkBytes = bytes; }),
              command->questionOptions(),
              command->routing.options(),
              measuring.codecOptions("every codec"),
              measuring.engineOptions("the whole search on one dataset: 30s, or for a transfer"),
              {command->output.csvOption()}}),
      [command] { return command->run(); },
  };
}

}  // namespace packscope
