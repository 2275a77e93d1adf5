#pragma once

#include "app/arguments.h"
#include "core/measuring/engine.h"
#include "core/measuring/plan.h"
#include "core/runs/run.h"

namespace packscope {

struct Swept {
  Run run;  // The rows that were asked for.
  bool hasFailed = false;
  std::optional<Run> withOtherRows{};  // To be saved in its place, where the file had more.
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
