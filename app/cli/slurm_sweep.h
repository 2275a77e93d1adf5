#pragma once

#include "app/cli/measuring_options.h"
#include "app/cli/sweep.h"
#include "core/cluster/slurm.h"

namespace packscope {

// How bench measures its plan as a job array.
class SlurmOptions {
 public:
  std::vector<Option> options();
  // The same options, which now also note their values for the shards.
  std::vector<Option> passedOn(std::vector<Option> options);

  // Before anything is read. Throws a UsageError for what the nodes could not do.
  void check(const MeasuringOptions& measuring, const SweepOptions& sweep, const std::string& csvPath);
  Swept measure(const Plan& plan, const SweepOptions& sweep, const std::stop_token& stop) const;

  unsigned shards = 0;

 private:
  std::vector<std::string> sbatch_;
  bool sharesNodes_ = false;
  std::vector<std::string> arguments_;
  std::vector<std::string> inputs_;
  std::vector<std::string> filesRead_;
  std::filesystem::path folder_;
  Slurm slurm_;
};

}  // namespace packscope
