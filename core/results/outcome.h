#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace packscope {

enum class Status { Pending, Provisional, Ok, Unsupported, Failed, Timeout, Cancelled };

// The seconds that one pass over a dataset takes.
struct Timing {
  double compress = 0;
  double decompress = 0;
};

struct ChunkCost {
  uint64_t compressedBytes = 0;
  float compressSeconds = 0;
  float decompressSeconds = 0;
};

// What one job made of a row.
struct Outcome {
  Status status = Status::Ok;
  std::string problem{};
  Timing timing{};
  bool timedAlone = false;
  uint64_t peakMemoryBytes = 0;
  std::vector<ChunkCost> chunks{};
};

}  // namespace packscope
