#pragma once

#include "core/base/units.h"
#include "core/runs/run.h"

// A run as versioned JSON; docs/reference/formats.md describes it.
namespace packscope {

constexpr std::string_view runKind = "packscope-run";
constexpr int runFormat = 3;

constexpr uint64_t largestRunFile = 512 * MiB;

struct RunText {
  std::string json;
  std::string notice;  // What it leaves out, if anything.
};

// Rows keep their lists of chunks, in order, as far as `mostChunksInAll` goes. To fit `mostBytes` they
// lose those, then the samples that were set aside, then some of the others. Throws an Error if that is not
// enough.
RunText toJsonText(const Run& run, size_t mostChunksInAll = 8'000'000, uint64_t mostBytes = largestRunFile);

// Throws an Error that names the file and the cause.
Run readRunFile(const std::filesystem::path& path);

}  // namespace packscope
