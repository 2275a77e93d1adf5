#pragma once

#include "app/arguments.h"
#include "core/measuring/engine.h"
#include "core/measuring/plan.h"
#include "core/os/lock.h"
#include "core/runs/run.h"

namespace packscope {

// To be held from before a run's file is read until it is saved. Null if `jsonPath` is not a file. Throws an
// Error if another Packscope holds it.
std::unique_ptr<WriteLock> lockRunFile(const std::string& jsonPath);

struct Swept {
  Run run;  // The rows that were asked for.
  bool hasFailed = false;
  std::optional<Run> withOtherRows{};  // To be saved in its place, where the file had more.

  // Where the file at `jsonPath` has more rows, `all` has those too.
  void keepOtherRows(Run all, const std::string& jsonPath);
};

// How bench measures its plan on one machine: all of it or a shard, afresh or from where its file ends.
struct SweepOptions {
  std::string jsonPath;
  std::optional<Shard> shard;
  bool resumes = false;

  std::vector<Option> options();
  // Throws a UsageError if they do not go together.
  void check() const;

  // What --resume finds in the file, if there is one.
  std::optional<Run> earlierRun() const;
  Swept measure(const Plan& plan, const EngineSettings& settings, const std::stop_token& stop) const;
};

}  // namespace packscope
