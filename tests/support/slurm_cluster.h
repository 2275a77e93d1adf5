#pragma once

#include "core/os/piped_process.h"
#include "tests/support/fixtures.h"

namespace packscope::test {

// A real Slurm of one node with munge, with a key and folders of its own. Slurm cannot be bound to loopback,
// so it gets a network namespace that has nothing else, and a namespace of processes that ends with it. While
// it lives, sbatch, squeue, scancel and scontrol on this process's PATH reach it and no other.
class SlurmCluster {
 public:
  SlurmCluster();
  SlurmCluster(const SlurmCluster&) = delete;
  ~SlurmCluster();

  // Empty if it runs.
  const std::string& whyNot() const { return whyNot_; }

  // A line for each call of sbatch, with its arguments.
  std::vector<std::string> submissions() const;
  // A folder whose contents the node does not see.
  std::string hiddenFolder() const { return folder_.path("hidden"); }

 private:
  Scratch folder_;
  std::string path_;
  std::string whyNot_;
  std::optional<PipedProcess> daemons_;
};

}  // namespace packscope::test
