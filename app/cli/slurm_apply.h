#pragma once

#include "app/cli/slurm_options.h"
#include "core/rewriting/archive.h"

namespace packscope {

// Has a job array write a folder's files. It has said why any of them is missing.
std::vector<WrittenFile> applyOnSlurm(const SlurmOptions& slurm, const std::string& input,
                                      const FilePlan& plan, Destination destination, const Effort& effort);

}  // namespace packscope
