#pragma once

#include "core/runs/run.h"

namespace packscope {

struct MergedRun {
  Run run;
  std::vector<std::string> warnings;  // Each a clause without a full stop, like an Error's message.
};

// Joins shards, whole runs and merged ones; docs/reference/runs.md has the rules. Rows come in the order of
// their plan. Of a row that is there twice the better is kept, and each kind of CPU gets datasets of its own.
// `names` are what the messages call the runs, such as their files. Throws an Error if one name stands for
// different bytes, or if lzbench's rows would lie among Packscope's.
MergedRun mergeRuns(std::vector<Run> runs, std::vector<std::string> names = {});

}  // namespace packscope
