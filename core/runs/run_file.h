#pragma once

#include "core/runs/run.h"

// A run as versioned JSON; docs/formats.md describes it.
namespace packscope {

constexpr int runFormat = 1;

std::string toJsonText(const Run& run);

// Throws an Error that names the file and the cause. It never loads code or touches the datasets.
Run loadRun(const std::filesystem::path& path);

// Whether a file is meant as a saved run, whole or not, rather than as data to compress.
bool looksLikeRun(const std::filesystem::path& path);

}  // namespace packscope
