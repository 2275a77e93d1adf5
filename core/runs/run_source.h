#pragma once

#include <filesystem>

#include "core/runs/run.h"

namespace packscope {

// Whether a file is meant as a saved run or as lzbench's results, whole or not, rather than as data.
bool looksLikeRun(const std::filesystem::path& path);

// Either of those. Throws an Error that names the file and the cause. It loads no code that the file
// names, and does not touch the datasets.
Run loadRun(const std::filesystem::path& path);

}  // namespace packscope
