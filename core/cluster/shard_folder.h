#pragma once

#include "core/cluster/job_folder.h"
#include "core/os/files.h"
#include "core/runs/resumed_run.h"

namespace packscope {

// Where the tasks of a sweep keep their shards. Files are named after their plan, its codecs' builds and
// their number of shards, so those of earlier sweeps stay, and any of their rows that fit the plan count.
class ShardFolder : public JobFolder {
 public:
  ShardFolder(const std::filesystem::path& path, const Plan& plan, const Request& request, unsigned shards);

  // One that is damaged is skipped, and named in problems().
  void update() override;
  // Rows from elsewhere count too.
  void add(const std::filesystem::path& name, Run run);

  Progress progress() const override;
  std::vector<std::string> problems() const;

  // Each gets a file with the rows that it need not measure.
  std::vector<unsigned> prepareMissing() override;
  std::string failureReasonOf(unsigned index) const override;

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

  const Plan& plan_;
  const Request& request_;
  PlanIndex index_;
  uint64_t hash_;
  std::map<std::filesystem::path, Entry> entries_;
  size_t shardsFinished_ = 0;
};

}  // namespace packscope
