#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/output.h"
#include "app/cli/plan_advice.h"
#include "app/cli/progress_bar.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/codecs/presets.h"
#include "core/os/signals.h"
#include "core/recommend/search.h"
#include "core/request/route_options.h"
#include "core/runs/sweep_options.h"
#include "core/tables/advice_tables.h"
#include "core/tables/transfer_tables.h"
#include "core/words/advice_words.h"
#include "core/words/result_words.h"

namespace packscope {
namespace {

struct Recommend {
  Request request;
  GivenFlags given;
  Output output;
  SweepOptions saving;
  PlanAdvice plan;

  void settleDefaults();
  void cutAsItsFormat();
  int run();
};

// Many of them depend on the goal.
void Recommend::settleDefaults() {
  Question& question = request.question;
  if (plan.isAskedFor() && !given.contains("--for")) question.goal = Goal::Storage;
  if (question.goal == Goal::Storage) {
    if (namesLink(given)) throw UsageError("storage knows no link; --for download does");
  } else {
    if (storageOptions().isAnyIn(given)) throw UsageError("months, reads and prices go with --for storage");
    requireLink(given);
  }
  question.check();
  if (question.goal == Goal::Download && !given.contains("--bus")) question.route.bus = findBus("none");
  if (!given.contains("--time")) request.engine.refineBudget = usualBudgetOf(question.goal);
  if (request.engine.refineBudget.count() == 0) throw UsageError("--time: a search needs some time");
  Reading& reading = request.inputs[0].reading;
  // On more, the slow codecs that win these goals would not be measured in the time.
  if (question.goal != Goal::Transfer && !given.contains("--sample")) reading.sampleBytes = 16 * MiB;
}

// Whatever the cutting, it is in that format, and in chunks of the size that was asked for.
void Recommend::cutAsItsFormat() {
  const std::optional<RecipeTarget>& format = request.question.format;
  if (!format || !format->isFileFormat()) return;
  for (Cutting& cutting : request.inputs[0].reading.cuttings)
    cutting = cutting.in(format->format, request.chunkBytes());
  request.chunkSizes.clear();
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
  saving.check();
  settleDefaults();
  if (!saving.jsonPath.empty()) given.insert("--json");
  if (plan.takes(request, given, !output.csvPath().empty(), stop)) return plan.run(request, output, stop);
  cutAsItsFormat();
  const Question& question = request.question;
  const Workplace workplace(request.inputs[0].host);
  SearchRequest search{.dataset = nullptr,
                       .catalog = workplace.catalog(request.sources, stop),
                       .question = question,
                       .budget = request.engine.refineBudget,
                       .engine = request.engine,
                       .chunkBytes = request.chunkBytes(),
                       .bounds = request.bounds};
  checkCodecs(request, search.catalog);
  bool failed = false;
  const std::vector<DatasetPtr> datasets = workplace.loadAll(request, stop, failed);
  if (datasets.empty()) return somethingFailed;
  if (!request.codecs.empty() || !request.preset.empty())
    search.specs = specsOf(request, search.catalog, datasets, SpecsFor::Chart);
  if (!question.format || question.format->format != FileFormat::Parquet) {
    hintOnBounds(request.bounds, datasets,
                 search.specs.empty() || question.format ? boundedSpecs(search.catalog) : search.specs);
  } else if (!request.bounds.empty()) {
    printError(
        "--error is not used: Parquet's pages are encoded before a codec sees them, so every value stays "
        "exact");
  }

  std::vector<Row> finalists;
  SearchRecords searches;
  Table table;
  std::string text;
  Steadiness steadiness{std::vector<Row>()};
  for (size_t i = 0; i < datasets.size() && (i == 0 || !stop.stop_requested()); ++i) {
    checkCanBeSimulated(*(search.dataset = datasets[i]));
    const Recommendation found = recommend(search, ProgressBar().listener().onProgress, stop);
    std::ranges::copy(found.findings.rows, std::back_inserter(finalists));
    searches.push_back(
        std::make_shared<const SearchRecord>(SearchRecord{search, found.findings}.with(search.dataset)));
    for (const Row& row : found.findings.failed)
      printError(fmt::format("{} is left out: {}", row.name(), row.problem));
    if (!found.hasAnswer()) {
      printError(fmt::format("{}: {}", search.dataset->name, adviceOn(found)));
      failed = true;
      continue;
    }
    table.append(recommendationTable(found));
    text += (text.empty() ? "" : "\n") + reportOn(found, search.catalog);
    if (steadiness.cause == Steadiness::Cause::None) steadiness = found.steadiness;
  }
  if (question.goal == Goal::Storage && !question.format && !text.empty()) text += hintOnApply(request, stop);
  if (!saving.jsonPath.empty() && !finalists.empty()) {
    failed |= !trySave(saving.jsonPath, {.rows = finalists,
                                         .request = request,
                                         .searches = searches,
                                         .asked = AdviceRequest{question, request.bounds}});
  }
  return !text.empty() && output.write(table, text, steadiness) && !failed && !stop.stop_requested()
             ? success
             : somethingFailed;
}

}  // namespace

Command recommendCommand() {
  const auto command = std::make_shared<Recommend>();
  return {
      "recommend",
      "Find the best codec, level, steps and chunk size for a transfer, a download or storage",
      "  packscope-cli recommend model.safetensors --link 10gbe --threads 4\n"
      "  packscope-cli recommend cnn-training --bandwidth 300Mb/s --latency 2ms --time 30s --csv -\n"
      "  packscope-cli recommend release.tar --for download --bandwidth 100Mb/s --require 'memory<=100MB'\n"
      "  packscope-cli recommend climate.nc --for storage --volume 40TB --months 60\n"
      "  packscope-cli recommend climate.nc --read-shape maps --read-shape series --error 0.1% --plan "
      "plan.json",
      joined({recommendOptions().storingIn(command->request, &command->given),
              command->plan.options(),
              {command->output.csvOption()},
              sweepOptions().only({"--json"}).storingIn(command->saving)}),
      [command] { return command->run(); },
  };
}

}  // namespace packscope
