#pragma once

#include "app/cli/sweep.h"
#include "core/cluster/slurm.h"

namespace packscope {

// How bench measures its plan as a job array.
class SlurmOptions {
 public:
  std::vector<Option> options();

  // Before anything is read. Throws a UsageError for what the nodes could not do.
  void check(const Request& request, const SweepOptions& sweep, const std::string& csvPath);
  SweepResult measure(const Plan& plan, const Request& request, const SweepOptions& sweep,
                      const std::stop_token& stop) const;

  unsigned shards = 0;

 private:
  std::vector<std::string> sbatch_;
  bool sharesNodes_ = false;
  std::filesystem::path folder_;
  Slurm slurm_;
};

}  // namespace packscope
