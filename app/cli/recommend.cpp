#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/measuring_options.h"
#include "app/cli/output.h"
#include "app/cli/progress_bar.h"
#include "app/route_options.h"
#include "core/base/error.h"
#include "core/codecs/presets.h"
#include "core/os/signals.h"
#include "core/recommend/search.h"
#include "core/tables/transfer_tables.h"
#include "core/words/transfer_words.h"
#include "core/worker/installed_codecs.h"

namespace packscope {
namespace {

struct Recommend {
  MeasuringOptions measuring;
  RouteOptions routing;
  Output output;
  std::optional<uint64_t> chunkBytes;

  int run();
};

int Recommend::run() {
  const std::stop_token stop = stopOnInterrupt();
  SearchRequest request{.dataset = nullptr,
                        .catalog = measuring.sources.catalog(),
                        .route = routing.route(),
                        .budget = measuring.engine.refineBudget,
                        .engine = measuring.engine,
                        .chunkBytes = chunkBytes,
                        .bounds = measuring.bounds};
  if (request.budget.count() == 0) throw UsageError("--time: a search needs some time");
  if (!measuring.specLists.empty() || !measuring.preset.empty())
    request.specs = measuring.specs(request.catalog);
  bool failed = false;
  const std::vector<DatasetPtr> datasets = measuring.loadInputs(stop, failed);
  if (datasets.empty()) return somethingFailed;
  measuring.hintOnBounds(datasets, request.specs.empty() ? boundedSpecs(request.catalog) : request.specs);

  Table table;
  std::string text;
  Steadiness steadiness{std::vector<Row>()};
  for (size_t i = 0; i < datasets.size() && (i == 0 || !stop.stop_requested()); ++i) {
    checkCanBeSimulated(*(request.dataset = datasets[i]));
    const Recommendation found = recommend(request, ProgressBar().listener().onProgress, stop);
    for (const Row& row : found.failed)
      printError(fmt::format("{} is left out: {}", row.name(), row.problem));
    if (!found.runnerUp()) {
      printError("no codec could be measured on " + request.dataset->name);
      failed = true;
      continue;
    }
    table.append(recommendationTable(found));
    text += fmt::format("{}{}{} configurations were tried on a sample, and these in full.\n{}\n",
                        text.empty() ? "" : "\n", reportOn(found.study), found.screened, verdictOn(found));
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
      "Find the best codec, level, steps and chunk size for a link",
      "  packscope-cli recommend model.safetensors --link 10gbe --threads 4\n"
      "  packscope-cli recommend cnn-training --bandwidth 300Mb/s --latency 2ms --time 30s --csv -",
      joined({measuring.inputs.options(Option::Required,
                                       "Keep to this chunk size, or cut arrays into this shape",
                                       [command](uint64_t bytes) { command->chunkBytes = bytes; }),
              command->routing.options(),
              measuring.codecOptions("every codec"),
              measuring.engineOptions("the whole search on one dataset"),
              {command->output.csvOption()}}),
      [command] { return command->run(); },
  };
}

}  // namespace packscope
