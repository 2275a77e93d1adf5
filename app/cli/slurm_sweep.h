#pragma once

#include "app/cli/slurm_options.h"
#include "app/cli/sweep.h"

// How bench measures its plan as a job array.
namespace packscope {

// Before anything is read. Throws a UsageError for what the nodes could not do.
void checkForNodes(const Request& request, const SweepOptions& sweep, const std::string& csvPath);

SweepResult measureOnSlurm(const SlurmOptions& slurm, const Plan& plan, const Request& request,
                           const SweepOptions& sweep, const std::string& csvPath,
                           const std::stop_token& stop);

}  // namespace packscope
