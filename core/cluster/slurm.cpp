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

}  // namespace

bool canNameLog(const std::string& path) { return path.find('\\') == path.npos; }

Slurm::Slurm(std::vector<std::string> options, bool sharesNodes)
    : options_(std::move(options)), asksForWholeNodes_(!sharesNodes) {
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
    if (!isOption(word, "--clusters", "-M")) continue;
    cluster_ = {word};
    if ((word == "--clusters" || word == "-M") && i + 1 < options_.size())
      cluster_.push_back(options_[i + 1]);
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

std::string Slurm::submit(const std::filesystem::path& script, const std::vector<unsigned>& tasks,
                          const std::string& logStem) const {
  const std::string output = outputOf("sbatch", sbatchCall(script, tasks, logStem));
  // A site's wrapper may have its say first.
  const std::string id = split(split(trimmed(output), '\n').back(), ';').front();
  if (!parseNumber<uint64_t>(id)) throw Error("sbatch named no job: {}", trimmed(output).substr(0, 300));
  return id;
}

Slurm::Queue Slurm::queueOf(const std::filesystem::path& script, const std::string& job) const {
  // Filters in the user's environment could hide the array.
  std::vector<std::string> call{"env"};
  for (const char* filter : {"ACCOUNT", "LICENSES", "NAMES", "PARTITION", "QOS", "STATES"})
    call.push_back(fmt::format("-uSQUEUE_{}", filter));
  call.insert(call.end(), {"squeue", "--noheader", "--all", "--array", fmt::format("--user={}", userId()),
                           "--format=%F|%T|%r|%o"});
  call.insert(call.end(), cluster_.begin(), cluster_.end());
  Queue queue;
  std::vector<std::string> task;
  for (const std::string& line : split(outputOf("squeue", call), '\n')) {
    // The script's path may itself have several lines.
    std::vector<std::string> fields = split(line, '|');
    if (fields.size() >= 4 && parseNumber<uint64_t>(fields[0])) task = std::move(fields);
    if (task.empty() || (task[0] != job && !line.ends_with(script.filename().string()))) continue;
    queue.jobs.insert(task[0]);
    ++(task[1] == "PENDING" ? queue.waiting : queue.running);
    if (task[1] == "PENDING" && task[2] != "None") queue.reason = task[2];
    task.clear();
  }
  return queue;
}

void Slurm::cancel(const std::set<std::string>& jobs) const {
  std::vector<std::string> call{"scancel"};
  call.insert(call.end(), cluster_.begin(), cluster_.end());
  call.insert(call.end(), jobs.begin(), jobs.end());
  outputOf("scancel", call);
}

}  // namespace packscope
