#include "core/cluster/slurm.h"

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/host.h"
#include "core/os/piped_process.h"

namespace packscope {
namespace {

// "--array", "--array=1", "-a" or "-a1".
bool isOption(const std::string& word, const std::string& name, const std::string& letter = {}) {
  return word == name || word.starts_with(name + '=') || (!letter.empty() && word.starts_with(letter));
}

std::string outputOf(const std::string& program, std::vector<std::string> call) {
  constexpr Seconds patience{300};
  std::optional<PipedProcess> process;
  try {
    process.emplace(std::move(call));
  } catch (const Error& failure) {
    throw NoSlurm("{}; --slurm needs Slurm's programs on the PATH, as on a cluster's login node",
                  failure.what());
  }
  const std::optional<std::string> output = process->readAll(256 * MiB, patience);
  const PipedProcess::Ending ending = process->finish(Seconds(output ? 10 : 0));
  if (!output) throw Error("{} gave no answer in {:g} s", program, patience.count());
  if (ending.status != 0)
    throw Error("{} failed: {}", program,
                trimmed(ending.errors).empty() ? "it gave no reason"
                                               : replaced(trimmed(ending.errors), {{"\n", "; "}}));
  return *output;
}

bool areSeveral(const std::string& clusters) {
  return clusters == "all" || clusters.find(',') != clusters.npos;
}

// The user's environment could hide the array, or lead to another cluster.
std::vector<std::string> callOn(const std::string& clusters, const char* program) {
  std::vector<std::string> call{"env", "-uSLURM_CLUSTERS"};
  for (const char* filter : {"ACCOUNT", "LICENSES", "NAMES", "PARTITION", "QOS", "STATES"})
    call.push_back(fmt::format("-uSQUEUE_{}", filter));
  for (const char* filter : {"ACCOUNT", "INTERACTIVE", "NAME", "PARTITION", "QOS", "STATE"})
    call.push_back(fmt::format("-uSCANCEL_{}", filter));
  call.emplace_back(program);
  if (!clusters.empty()) call.push_back("--clusters=" + clusters);
  return call;
}

}  // namespace

bool canNameLog(const std::string& path) { return path.find('\\') == path.npos; }

Slurm::Slurm(std::vector<std::string> options, bool sharesNodes)
    : options_(std::move(options)), asksForWholeNodes_(!sharesNodes) {
  for (const char* variable : {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}) {
    if (const char* clusters = std::getenv(variable)) clusters_ = clusters;
  }
  for (size_t i = 0; i < options_.size(); ++i) {
    const std::string& word = options_[i];
    for (const auto& [name, letter] : {std::pair{"--array", "-a"},
                                       {"--output", "-o"},
                                       {"--error", "-e"},
                                       {"--wait", "-W"},
                                       {"--wrap", ""}}) {
      if (isOption(word, name, letter))
        throw UsageError("--sbatch: leave out {}; --slurm makes the array, names its logs and waits for it",
                         word);
    }
    if (isOption(word, "--exclusive") || isOption(word, "--oversubscribe", "-s")) asksForWholeNodes_ = false;
    if (!isOption(word, "--clusters", "-M") && !isOption(word, "--cluster")) continue;
    const size_t nameEnd = word.starts_with("-M") ? 2 : std::min(word.find('='), word.size() - 1) + 1;
    clusters_ = nameEnd == word.size() && i + 1 < options_.size() ? options_[i + 1] : word.substr(nameEnd);
  }
}

std::vector<std::string> Slurm::sbatchCall(const std::filesystem::path& script,
                                           const std::vector<unsigned>& tasks,
                                           const std::string& logStem) const {
  std::vector<std::string> call{"sbatch", "--job-name=packscope", "--nodes=1"};
  if (asksForWholeNodes_) call.emplace_back("--exclusive");
  call.insert(call.end(), options_.begin(), options_.end());
  const std::string log = canNameLog(logStem) ? replaced(logStem, {{"%", "%%"}}) + "%a.log" : "/dev/null";
  call.insert(call.end(), {"--parsable", "--array=" + rangesText(tasks), "--output=" + log, script});
  return call;
}

Slurm::Queue Slurm::submit(const std::filesystem::path& script, const std::vector<unsigned>& tasks,
                           const std::string& logStem) const {
  const std::string output = outputOf("sbatch", sbatchCall(script, tasks, logStem));
  // A site's wrapper may have its say first.
  const std::vector<std::string> idAndCluster = split(split(trimmed(output), '\n').back(), ';');
  if (!parseNumber<uint64_t>(idAndCluster[0]))
    throw Error("sbatch named no job: {}", trimmed(output).substr(0, 300));
  Queue queue{idAndCluster.size() > 1 ? idAndCluster[1] : clusters_, {idAndCluster[0]}, tasks.size()};
  return areSeveral(queue.clusters) ? queueOf(script, {queue.clusters}) : queue;
}

Slurm::Queue Slurm::queueOf(const std::filesystem::path& script, const Queue& known) {
  std::vector<std::string> call = callOn(known.clusters, "squeue");
  call.insert(call.end(), {"--all", "--array", fmt::format("--user={}", userId()), "--format=%F|%T|%r|%o"});
  // Only the headers tell whose tasks follow.
  if (!areSeveral(known.clusters)) call.emplace_back("--noheader");
  Queue queue{known.clusters};
  std::vector<std::string> task;
  for (const std::string& line : split(outputOf("squeue", call), '\n')) {
    if (constexpr std::string_view header = "CLUSTER: ";
        areSeveral(known.clusters) && line.starts_with(header)) {
      if (!queue.jobs.empty()) break;
      queue.clusters = line.substr(header.size());
    }
    // The script's path may itself have several lines.
    std::vector<std::string> fields = split(line, '|');
    if (fields.size() >= 4 && parseNumber<uint64_t>(fields[0])) task = std::move(fields);
    if (task.empty() || (!known.jobs.contains(task[0]) && !line.ends_with(script.filename().string())))
      continue;
    queue.jobs.insert(task[0]);
    ++(task[1] == "PENDING" ? queue.waiting : queue.running);
    if (task[1] == "PENDING" && task[2] != "None") queue.reason = task[2];
    task.clear();
  }
  return queue;
}

void Slurm::cancel(const Queue& queue) {
  std::vector<std::string> call = callOn(queue.clusters, "scancel");
  call.insert(call.end(), queue.jobs.begin(), queue.jobs.end());
  outputOf("scancel", call);
}

}  // namespace packscope
