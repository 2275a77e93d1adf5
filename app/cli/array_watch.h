#pragma once

#include <stop_token>

#include "app/cli/progress_bar.h"
#include "core/cluster/shard_folder.h"
#include "core/cluster/slurm.h"

namespace packscope {

// Shows the progress of a folder's job array until it has left the queue. A stop cancels it.
class ArrayWatch {
 public:
  ArrayWatch(ShardFolder& folder, size_t rows, std::stop_token stop)
      : folder_(folder), rows_(rows), stop_(std::move(stop)) {}

  // These return false, having said why, if it may still be running.
  bool await(Slurm::Queue queue);
  // One that an earlier call has left behind, if there is any.
  bool awaitEarlier();

 private:
  void follow();
  void cancel();
  void ask();
  void show();

  ShardFolder& folder_;
  size_t rows_;
  std::stop_token stop_;
  Slurm::Queue queue_;
  ProgressBar bar_;
  std::string printed_;
  Clock::time_point start_ = Clock::now();
  Seconds nextLine_{0};
};

}  // namespace packscope
