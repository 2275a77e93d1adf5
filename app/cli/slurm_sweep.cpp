#include "app/cli/slurm_sweep.h"

#include <fmt/ranges.h>

#include "app/cli/array_watch.h"
#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/inputs.h"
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

bool liesIn(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code ignored;
  for (auto above = weakly_canonical(absolute(path), ignored); above.has_relative_path();
       above = above.parent_path()) {
    if (equivalent(above, folder, ignored)) return true;
  }
  return false;
}

// An sbatch that fails may still have submitted, if only the controller's answer was lost.
Slurm::Queue submit(const Slurm& slurm, const ShardFolder& folder, const std::vector<unsigned>& tasks) try {
  folder.setClustersOfArray(slurm.clusters());
  Slurm::Queue queue = slurm.submit(folder.script(), tasks, folder.stem());
  folder.setClustersOfArray(queue.clusters);
  return queue;
} catch (const NoSlurm&) {
  folder.setClustersOfArray(std::nullopt);
  throw;
}

void reportDeadShards(const ShardFolder& folder, const std::vector<unsigned>& tasks, bool& anyFailed) {
  constexpr size_t mostNamed = 5;
  std::vector<unsigned> dead;
  for (const unsigned index : tasks) {
    const std::string reason = folder.failureReasonOf(index);
    if (reason.empty()) continue;
    dead.push_back(index);
    if (dead.size() <= mostNamed) printError(reason);
  }
  if (dead.size() > mostNamed) printError("in all, these shards failed: " + rangesText(dead));
  anyFailed |= !dead.empty();
}

}  // namespace

std::vector<Option> SlurmOptions::options() {
  return {
      {"--slurm", "N", "Measure N shards as a Slurm job array, and merge them",
       [this](const std::string& text) { shards = parseCount(text, mostShards); }},
      {"--sbatch", "'OPTIONS'", "More options for sbatch, such as '-p short -t 30'",
       [this](const std::string& text) { std::ranges::move(shellWords(text), std::back_inserter(sbatch_)); },
       Option::Repeated},
      {"--share-nodes", "", "Do not ask for whole nodes, although other jobs spoil timings",
       setFlag(sharesNodes_), Option::Flag}};
}

void SlurmOptions::check(const Request& request, const SweepOptions& sweep, const std::string& csvPath) {
  if (!shards) {
    if (sharesNodes_ || !sbatch_.empty()) throw UsageError("--sbatch and --share-nodes need --slurm N");
    return;
  }
  if (sweep.shard) throw UsageError("--slurm measures all shards, so it takes no --shard");
  if (!request.inputs[0].host.name.empty())
    throw UsageError(
        "--slurm submits from this machine, so it takes no --on; run it on the cluster's login node");
  slurm_ = Slurm(sbatch_, sharesNodes_);
  folder_ = folderBeside({sweep.jsonPath, csvPath});
  Words filesRead;
  for (const OptionOf<Request>& entry : benchOptions()) {
    if (entry.access == Option::Reads) std::ranges::copy(entry.print(request), std::back_inserter(filesRead));
  }
  for (const std::string& input : filesRead) {
    if (input == "-" || isWrittenInPlace(input))
      throw UsageError("--slurm: the nodes cannot read {}; save it to a file that they see",
                       input == "-" ? "standard input" : "the pipe or device " + input);
    if (!input.empty() && liesIn(folder_, locateInput(input)))
      throw UsageError("--slurm: the shards in {} would change the input {}; put --json outside it",
                       folder_.string(), input);
  }
}

SweepResult SlurmOptions::measure(const Plan& plan, const Request& request, const SweepOptions& sweep,
                                  const std::stop_token& stop) const {
  std::optional<Run> earlier = earlierRun(sweep);
  ShardFolder folder(folder_, plan, shards);
  if (earlier) {
    folder.add(sweep.jsonPath, *earlier);
    if (const auto renamed = PlanIndex(plan).place(*earlier); !renamed.empty())
      printError(firstFew(renamed, "; ", 3));
    std::erase_if(earlier->rows, [](const Row& row) { return row.place || row.status == Status::Cancelled; });
    earlier->shards.clear();
  }
  folder.update();
  ArrayWatch watch(folder, plan.keys().size(), stop);
  bool failed = !watch.awaitEarlier();

  if (!failed && !stop.stop_requested()) {
    for (const std::string& problem : folder.problems())
      printError(problem + "; its rows are measured again");
    const std::vector<unsigned> tasks = folder.prepareMissing();
    if (tasks.empty()) {
      printNote(fmt::format("{} has every row, so nothing is submitted. Delete it to measure afresh.",
                            folder_.string()));
    } else {
      folder.writeScript(request);
      const Slurm::Queue queue = submit(slurm_, folder, tasks);
      printNote(fmt::format("Submitted {} of {} as job {}. Their files and logs go to {}.",
                            formatCount(tasks.size()), counted(shards, "shard", "shards"),
                            fmt::join(queue.jobs, ", "), folder_.string()));
      failed = !watch.await(queue);
      if (!failed && !stop.stop_requested()) reportDeadShards(folder, tasks, failed);
    }
  }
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
