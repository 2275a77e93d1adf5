#pragma once

#include <stop_token>

#include "core/cluster/job_folder.h"
#include "core/cluster/slurm.h"
#include "core/runs/sweep_options.h"

namespace packscope {

// How a command has its shards done as a job array.
class SlurmOptions {
 public:
  std::vector<Option> options(const char* help);

  // Before anything is read. Throws a UsageError.
  void check(const SweepOptions& sweep);
  // Waits for an earlier array, and then for one with what is missing. Returns false, having said why, if any
  // of it failed. `beforeSubmitting` is called between the two.
  bool run(JobFolder& folder, const std::stop_token& stop,
           const std::function<void()>& beforeSubmitting = {}) const;

  unsigned shards = 0;

 private:
  std::vector<std::string> sbatch_;
  bool sharesNodes_ = false;
  Slurm slurm_;
};

}  // namespace packscope
