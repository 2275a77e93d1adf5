#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "core/base/error.h"

namespace packscope {

struct NoSlurm : Error {
  using Error::Error;
};

// The user's own sbatch, squeue and scancel. Each call throws an Error with what the program said.
class Slurm {
 public:
  // `options` go to sbatch. Throws a UsageError for one that would break the array.
  explicit Slurm(std::vector<std::string> options = {}, bool sharesNodes = false);

  // A task's log is `logStem`, its index and ".log".
  std::vector<std::string> sbatchCall(const std::filesystem::path& script, const std::vector<unsigned>& tasks,
                                      const std::string& logStem) const;
  // Returns the job's id.
  std::string submit(const std::filesystem::path& script, const std::vector<unsigned>& tasks,
                     const std::string& logStem) const;

  struct Queue {
    std::set<std::string> jobs;
    size_t waiting = 0;
    size_t running = 0;
    std::string reason;  // Why one of them waits.
  };
  // The user's tasks that run a script of this name, or belong to `job`.
  Queue queueOf(const std::filesystem::path& script, const std::string& job) const;
  void cancel(const std::set<std::string>& jobs) const;

 private:
  std::vector<std::string> options_;
  std::vector<std::string> cluster_;  // What the other programs need to find the job.
  bool asksForWholeNodes_;
};

// Whether sbatch can be told to write a log there. Its patterns cannot spell a backslash.
bool canNameLog(const std::string& path);

}  // namespace packscope
