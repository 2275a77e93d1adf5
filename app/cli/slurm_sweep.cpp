#include "app/cli/slurm_sweep.h"

#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/cluster/shard_folder.h"
#include "core/datasets/inputs.h"
#include "core/os/draft.h"
#include "core/os/output_files.h"
#include "core/request/request_options.h"

namespace packscope {
namespace {

std::filesystem::path folderBeside(const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) {
    if (!output.empty() && output != "-" && !isWrittenInPlace(output)) return output + ".shards";
  }
  return "packscope.shards";
}

}  // namespace

void checkForNodes(const Request& request, const SweepOptions& sweep, const std::string& csvPath) {
  if (!request.inputs[0].host.name.empty())
    throw UsageError(
        "--slurm submits from this machine, so it takes no --on; run it on the cluster's login node");
  const std::filesystem::path folder = folderBeside({sweep.jsonPath, csvPath});
  Words filesRead;
  for (const OptionOf<Request>& entry : benchOptions()) {
    if (entry.access == Option::Reads) std::ranges::copy(entry.print(request), std::back_inserter(filesRead));
  }
  for (const std::string& input : filesRead) {
    if (input == "-" || isWrittenInPlace(input))
      throw UsageError("--slurm: the nodes cannot read {}; save it to a file that they see",
                       input == "-" ? "standard input" : "the pipe or device " + input);
    if (!input.empty() && liesIn(folder, locateInput(input)))
      throw UsageError("--slurm: the shards in {} would change the input {}; put --json outside it",
                       folder.string(), input);
  }
}

SweepResult measureOnSlurm(const SlurmOptions& slurm, const Plan& plan, const Request& request,
                           const SweepOptions& sweep, const std::string& csvPath,
                           const std::stop_token& stop) {
  std::optional<Run> earlier = earlierRun(sweep);
  ShardFolder folder(folderBeside({sweep.jsonPath, csvPath}), plan, request, slurm.shards);
  if (earlier) {
    folder.add(sweep.jsonPath, *earlier);
    if (const auto renamed = PlanIndex(plan).place(*earlier); !renamed.empty())
      printError(firstFew(renamed, "; ", 3));
    std::erase_if(earlier->rows, [](const Row& row) { return row.place || row.status == Status::Cancelled; });
    earlier->shards.clear();
  }
  const bool failed = !slurm.run(folder, stop, [&] {
    for (const std::string& problem : folder.problems())
      printError(problem + "; its rows are measured again");
  });
  MergedRun all = folder.merged();
  all.run.request = request;
  printWarnings(all.warnings);
  if (all.run.isUnfinished) printError("the same command measures what is missing");
  SweepResult swept{all.run, failed || all.run.isUnfinished};
  if (earlier && !earlier->rows.empty()) {
    earlier->isUnfinished = false;
    swept.keepOtherRows(mergeRuns({std::move(all.run), std::move(*earlier)}).run, sweep.jsonPath);
  }
  return swept;
}

}  // namespace packscope
