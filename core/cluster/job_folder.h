#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/os/descriptor.h"

namespace packscope {

// Where the tasks of a job array keep their logs, and from which it can be seen what they have done.
class JobFolder {
 public:
  // Makes it. Throws an Error if it cannot, or if another Packscope is using it. The tasks' files start with
  // `name`.
  JobFolder(const std::filesystem::path& path, const std::string& name, unsigned shards);
  virtual ~JobFolder() = default;

  const std::filesystem::path& path() const { return path_; }
  unsigned shards() const { return shards_; }
  // A task's files are this, its index, and an ending such as ".log".
  const std::string& stem() const { return stem_; }
  // No other folder's has the same name, so it tells this folder's jobs in the queue.
  const std::filesystem::path& script() const { return script_; }

  // Where an array may be, as in Slurm::Queue, from before sbatch is called until it is known to have ended.
  std::optional<std::string> clustersOfArray() const;
  void setClustersOfArray(const std::optional<std::string>& clusters) const;

  struct Progress {
    double fraction;
    std::string text;
    size_t shardsFinished;  // It only grows.
  };
  // Reads what has changed.
  virtual void update() = 0;
  virtual Progress progress() const = 0;

  // Makes ready the shards that have work to do, and the script, and returns their indices.
  virtual std::vector<unsigned> prepareMissing() = 0;
  // For one of those after its task has ended: what went wrong, with its log's last words, or nothing.
  virtual std::string failureReasonOf(unsigned index) const = 0;

 protected:
  std::string fileOf(unsigned index, const char* extension) const {
    return stem_ + std::to_string(index) + extension;
  }
  // `call` is what follows this program's name, with $stem for the start of a task's files. It gets its
  // --shard.
  void writeScript(const std::string& call) const;
  std::string lastWordsOf(unsigned index) const;
  std::string whyUnfinished(unsigned index) const;

 private:
  std::filesystem::path path_;
  unsigned shards_;
  std::string stem_;
  std::filesystem::path script_;
  Descriptor lock_;
};

}  // namespace packscope
