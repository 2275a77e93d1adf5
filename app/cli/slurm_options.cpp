#include "app/cli/slurm_options.h"

#include <fmt/ranges.h>

#include "app/arguments.h"
#include "app/cli/array_watch.h"
#include "core/base/text.h"

namespace packscope {
namespace {

// An sbatch that fails may still have submitted, if only the controller's answer was lost.
Slurm::Queue submit(const Slurm& slurm, const JobFolder& folder, const std::vector<unsigned>& tasks) try {
  folder.setClustersOfArray(slurm.clusters());
  Slurm::Queue queue = slurm.submit(folder.script(), tasks, folder.stem());
  folder.setClustersOfArray(queue.clusters);
  return queue;
} catch (const NoSlurm&) {
  folder.setClustersOfArray(std::nullopt);
  throw;
}

bool reportDeadShards(const JobFolder& folder, const std::vector<unsigned>& tasks) {
  constexpr size_t mostNamed = 5;
  std::vector<unsigned> dead;
  for (const unsigned index : tasks) {
    const std::string reason = folder.failureReasonOf(index);
    if (reason.empty()) continue;
    dead.push_back(index);
    if (dead.size() <= mostNamed) printError(reason);
  }
  if (dead.size() > mostNamed) printError("in all, these shards failed: " + rangesText(dead));
  return !dead.empty();
}

}  // namespace

std::vector<Option> SlurmOptions::options(const char* help) {
  return {
      {"--slurm", "N", help, [this](const std::string& text) { shards = parseCount(text, mostShards); }},
      {"--sbatch", "'OPTIONS'", "More options for sbatch, such as '-p short -t 30'",
       [this](const std::string& text) { std::ranges::move(shellWords(text), std::back_inserter(sbatch_)); },
       Option::Repeated},
      {"--share-nodes", "",
       "Do not ask for whole nodes, although other jobs then take cores and spoil timings",
       setFlag(sharesNodes_), Option::Flag}};
}

void SlurmOptions::check(const SweepOptions& sweep) {
  if (!shards && (sharesNodes_ || !sbatch_.empty()))
    throw UsageError("--sbatch and --share-nodes need --slurm N");
  if (shards && sweep.shard) throw UsageError("--slurm does all shards, so it takes no --shard");
  slurm_ = Slurm(sbatch_, sharesNodes_);
}

bool SlurmOptions::run(JobFolder& folder, const std::stop_token& stop,
                       const std::function<void()>& beforeSubmitting) const {
  folder.update();
  ArrayWatch watch(folder, stop);
  if (!watch.awaitEarlier()) return false;
  if (stop.stop_requested()) return true;
  if (beforeSubmitting) beforeSubmitting();
  const std::vector<unsigned> tasks = folder.prepareMissing();
  if (tasks.empty()) {
    printNote(fmt::format("{} shows that all is done, so nothing is submitted. Delete it to start afresh.",
                          folder.path().string()));
    return true;
  }
  const Slurm::Queue queue = submit(slurm_, folder, tasks);
  printNote(fmt::format("Submitted {} of {} as job {}. Their files and logs go to {}.",
                        formatCount(tasks.size()), counted(shards, "shard", "shards"),
                        fmt::join(queue.jobs, ", "), folder.path().string()));
  return watch.await(queue) && (stop.stop_requested() || !reportDeadShards(folder, tasks));
}

}  // namespace packscope
