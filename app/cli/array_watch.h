#pragma once

#include <stop_token>

#include "app/cli/progress_bar.h"
#include "core/cluster/job_folder.h"
#include "core/cluster/slurm.h"

namespace packscope {

// Shows the progress of a folder's job array until it has left the queue. A stop cancels it.
class ArrayWatch {
 public:
  ArrayWatch(JobFolder& folder, std::stop_token stop) : folder_(folder), stop_(std::move(stop)) {}

  // These return false, having said why, if it may still be running.
  bool await(Slurm::Queue queue);
  // One that an earlier call has left behind, if there is any.
  bool awaitEarlier();

 private:
  void follow();
  void cancel();
  void ask();
  void show();

  JobFolder& folder_;
  std::stop_token stop_;
  Slurm::Queue queue_;
  ProgressBar bar_;
  std::string printed_;
  Clock::time_point start_ = Clock::now();
  Seconds nextLine_{0};
};

}  // namespace packscope
