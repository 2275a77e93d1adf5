#pragma once

#include "core/rewriting/recoding.h"

// What an array's new chunks would take, from parts of it.
namespace packscope {

// For the whole array, without the index of its chunks.
struct ChunksEstimate {
  double bytes = 0;
  double intervalBytes = 0;
  double encodeSeconds = 0;
  double decodeSeconds = 0;
  double storedDecodeSeconds = 0;  // What its reader takes for the chunks that it has now.
};

struct Trial {
  std::vector<Recoding> recodings;  // Of one array.
  uint64_t sampleBytes;             // That each compresses, about.
  uint64_t readBytes;               // That may be read for them all.
  bool isTimed = true;
  std::vector<ChunksEstimate> estimates{};  // Once the time is up, only for the first recoding.
};

void estimate(Crew& crew, const SourceFile& source, std::span<Trial> trials, const TimeSlot& time,
              const std::function<void(double fraction)>& onProgress);

}  // namespace packscope
