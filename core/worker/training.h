#pragma once

#include "core/worker/job.h"

// Dictionaries for dict+, from the trainer that the module `zstd` brings along. These run in a worker, and
// throw UnsupportedInput if the codec takes none or the messages are too few.
namespace packscope {

Dictionaries trainOnHalves(const Job& job, const FilePlace& data, const std::filesystem::path& zstd);
// To keep: on all the messages, so that none is left to measure it with.
std::vector<uint8_t> trainOnAll(const Job& job, const FilePlace& data, const std::filesystem::path& zstd);

}  // namespace packscope
