#pragma once

#include "core/os/files.h"
#include "core/runs/resumed_run.h"

namespace packscope {

// Where the tasks of a job array keep their shards and logs. Files are named after their plan, its codecs'
// builds and their number of shards, so those of earlier sweeps stay, and any of their rows that fit the plan
// count.
class ShardFolder {
 public:
  // Makes it. Throws an Error if it cannot, or if another Packscope is using it.
  ShardFolder(const std::filesystem::path& path, const Plan& plan, unsigned shards);

  const std::filesystem::path& path() const { return path_; }
  // A task's files are this, its index, and ".json" or ".log".
  const std::string& stem() const { return stem_; }
  // No other folder's has the same name, so it tells this folder's jobs in the queue.
  const std::filesystem::path& script() const { return script_; }
  void writeScript(const Request& request) const;

  // Where an array may be, as in Slurm::Queue, from before sbatch is called until it is known to have ended.
  std::optional<std::string> clustersOfArray() const;
  void setClustersOfArray(const std::optional<std::string>& clusters) const;

  // Reads what has changed. One that is damaged is skipped, and named in problems().
  void update();
  // Rows from elsewhere count too.
  void add(const std::filesystem::path& name, Run run);

  size_t rowsDone() const;
  size_t shardsFinished() const { return shardsFinished_; }  // It only grows.
  std::vector<std::string> problems() const;

  // Gives each shard that has rows to measure a file with those that it need not, and returns their indices.
  std::vector<unsigned> prepareMissing();
  // For one of those after its task has ended: what went wrong, with its log's last words, or nothing.
  std::string failureReasonOf(unsigned index) const;

  // Every row of the plan, and no other.
  MergedRun merged() const;

 private:
  struct Entry {
    std::optional<FileStamp> stamp{};
    Run run{};  // Only the plan's rows.
    std::string problem{};
    bool isAsPrepared = false;
  };

  std::vector<bool> settledRows() const;
  std::string fileOf(unsigned index, const char* extension) const {
    return stem_ + std::to_string(index) + extension;
  }

  std::filesystem::path path_;
  const Plan& plan_;
  PlanIndex index_;
  uint64_t hash_;
  unsigned count_;
  std::string stem_;
  std::filesystem::path script_;
  Descriptor lock_;
  std::map<std::filesystem::path, Entry> entries_;
  size_t shardsFinished_ = 0;
};

}  // namespace packscope
