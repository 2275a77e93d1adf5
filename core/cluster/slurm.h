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

  struct Queue {
    // As --clusters takes them. It is one as soon as there are jobs, whose ids mean others on another.
    // Empty for the local cluster.
    std::string clusters{};
    std::set<std::string> jobs{};
    size_t waiting = 0;
    size_t running = 0;
    std::string reason{};  // Why one of them waits.
  };
  // Among which sbatch will choose.
  const std::string& clusters() const { return clusters_; }
  Queue submit(const std::filesystem::path& script, const std::vector<unsigned>& tasks,
               const std::string& logStem) const;
  // The user's tasks on the clusters of `known` that run a script of this name, or belong to its jobs.
  static Queue queueOf(const std::filesystem::path& script, const Queue& known);
  static void cancel(const Queue& queue);

 private:
  std::vector<std::string> options_;
  std::string clusters_;
  bool asksForWholeNodes_;
};

// Whether sbatch can be told to write a log there. Its patterns cannot spell a backslash.
bool canNameLog(const std::string& path);

}  // namespace packscope
