#pragma once

#include "core/runs/run.h"

// A run as versioned JSON; docs/formats.md describes it.
namespace packscope {

constexpr std::string_view runKind = "packscope-run";
constexpr int runFormat = 1;

// A row with more chunks is saved without their list.
constexpr size_t mostSavedChunks = 16384;

std::string toJsonText(const Run& run);

// Throws an Error that names the file and the cause.
Run readRunFile(const std::filesystem::path& path);

}  // namespace packscope
