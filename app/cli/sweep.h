#pragma once

#include "app/cli/output.h"
#include "core/measuring/plan.h"
#include "core/os/lock.h"
#include "core/runs/sweep_options.h"

namespace packscope {

// To be held from before a run's file is read until it is saved. Null if `jsonPath` is not a file. Throws an
// Error if another Packscope holds it.
std::unique_ptr<WriteLock> lockRunFile(const std::string& jsonPath);

struct SweepResult {
  Run run;  // The rows that were asked for.
  bool hasFailed = false;
  std::optional<Run> withOtherRows{};  // To be saved in its place, where the file had more.

  // Where the file at `jsonPath` has more rows, `all` has those too.
  void keepOtherRows(Run all, const std::string& jsonPath);

  // These return false, having said why, if a row or an output has failed.
  bool save(const std::string& jsonPath) const;
  bool report(const Request& request, const Output& output, const std::string& jsonPath) const;
};

// What --resume finds in the file, if there is one.
std::optional<Run> earlierRun(const SweepOptions& sweep);
// On one machine: all of the plan or a shard, afresh or from where its file ends.
SweepResult measureSweep(const Plan& plan, const Request& request, const SweepOptions& sweep,
                         const std::stop_token& stop);

}  // namespace packscope
