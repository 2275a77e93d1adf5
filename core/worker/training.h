#pragma once

#include "core/worker/job.h"

// Dictionaries for dict+, from zstd's trainer. These run in a worker, and throw UnsupportedInput if the codec
// takes none or the messages are too few. A worker links no zstd, so `zstd` is the codec's module, which
// brings it.
namespace packscope {

Dictionaries trainOnHalves(const Job& job, const FilePlace& data, const std::filesystem::path& zstd);
// To keep: on all the messages, so that none is left to measure it with.
std::vector<uint8_t> trainOnAll(const Job& job, const FilePlace& data, const std::filesystem::path& zstd);

}  // namespace packscope
