#pragma once

#include "core/measuring/row.h"
#include "core/transfer/hardware.h"

namespace packscope {

// What the application does next. Launches wait for nothing, so they are counted into the step after.
struct Step {
  enum class Kind : uint8_t {
    Upload,
    Download,
    Sync,
    Stream,  // Each chunk goes up and through a kernel, and the chunk `count` places on comes back.
    End,
  };

  Kind kind = Kind::End;
  double applicationSeconds = 0;
  size_t launches = 0;
  size_t firstChunk = 0;
  size_t count = 0;
  double bytes = 0;
  double kernelSeconds = 0;  // For each chunk of a stream.
};

struct Workload {
  std::vector<Step> steps;
  std::vector<double> chunkBytes;
};

// A trace call by call; anything else as one upload.
Workload workloadOf(const Dataset& dataset, uint64_t chunkBytes);

// What one codec makes of one chunk. One that does not shrink travels raw, after the attempt.
struct CodedChunk {
  double wireBytes = 0;
  double compressSeconds = 0;
  double decompressSeconds = 0;
};

using Coding = std::vector<CodedChunk>;

Coding rawCoding(const Workload& workload);

// Each chunk's measured size and times, the times scaled so that they add up to the row's medians.
Coding codingOf(const Row& row, const Workload& workload);

bool canSimulate(const Row& row);

}  // namespace packscope
