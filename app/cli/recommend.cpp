#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/measuring_options.h"
#include "app/cli/output.h"
#include "app/cli/progress_bar.h"
#include "app/route_options.h"
#include "core/base/error.h"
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
  const std::stop_token stop = measuring.load.stop = stopOnInterrupt();
  SearchRequest request{.dataset = nullptr,
                        .catalog = installedCodecs(measuring.plugins),
                        .route = routing.route(),
                        .budget = measuring.engine.refineBudget,
                        .engine = measuring.engine,
                        .chunkBytes = chunkBytes};
  if (request.budget.count() == 0) throw UsageError("--time: a search needs some time");
  if (!measuring.specLists.empty() || !measuring.preset.empty())
    request.specs = measuring.specs(request.catalog);
  bool failed = false;
  const std::vector<DatasetPtr> datasets = measuring.loadInputs(failed);
  if (failed) return somethingFailed;
  request.dataset = datasets[0];

  const Recommendation found = recommend(request, ProgressBar().listener().onProgress, stop);
  for (const Row& row : found.failed)
    printError(fmt::format("{} is left out: {}", row.spec.text, row.problem));
  if (!found.runnerUp()) throw Error("no codec could be measured on {}", request.dataset->name);
  const std::string text = fmt::format("{}{} configurations were tried on a sample, and these in full.\n{}\n",
                                       reportOn(found.study), found.screened, verdictOn(found));
  return output.write(recommendationTable(found), text, found.steadiness) && !stop.stop_requested()
             ? success
             : somethingFailed;
}

}  // namespace

Command recommendCommand() {
  const auto command = std::make_shared<Recommend>();
  MeasuringOptions& measuring = command->measuring;
  return {
      "recommend",
      "Find the best codec, level, filter and chunk size for a link",
      "  packscope-cli recommend model.safetensors --link 10gbe --threads 4\n"
      "  packscope-cli recommend cnn-training --bandwidth 300Mb/s --latency 2ms --time 30s --csv -",
      joined({{measuring.inputOption(Option::Required)},
              command->routing.options(),
              measuring.codecOptions("every codec"),
              {{"--chunk", "SIZE", "Keep to this chunk size",
                [command](const std::string& text) { command->chunkBytes = parseChunkSize(text); }}},
              measuring.engineOptions("the whole search"),
              {command->output.csvOption()}}),
      [command] { return command->run(); },
  };
}

}  // namespace packscope
