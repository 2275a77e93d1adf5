#pragma once

#include <array>
#include <stop_token>

#include "core/datasets/dataset.h"
#include "core/items/time_slot.h"

namespace packscope {

constexpr int traceFormat = 1;
constexpr size_t mostCalls = 5'000'000;
inline constexpr std::array traceFileNames{"calls.csv", "about.json", "payload.bin", "payload.bin.zst"};

// A folder with two of a trace's three files is meant as a trace, whole or not.
bool looksLikeTrace(const std::filesystem::path& folder);

// Only the copies that the stretches in `regions` meet. Throws an Error that names the file and the cause.
Dataset loadTrace(const std::filesystem::path& folder, uint64_t sampleBytes, const std::stop_token& stop,
                  const TimeSlot& time = {}, const std::vector<Region>& regions = {});

}  // namespace packscope
