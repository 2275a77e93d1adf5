#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/results/error_bound.h"

namespace packscope {

enum class Status { Pending, Provisional, Ok, Unsupported, Failed, Timeout, Cancelled, Estimated };

// The seconds that one pass over a dataset takes.
struct Timing {
  double compress = 0;
  double decompress = 0;

  bool operator==(const Timing&) const = default;
};

// How the machine was doing beside a sample. The yardsticks are 0 where they are not known.
struct Pace {
  double clockSeconds = 0;         // For a chain of instructions, which only the clock's speed changes.
  double crowding = 0;             // A codec-like loop's time over that. It rises when the core is shared.
  double lostShare = 0;            // Of the time, what went to other programs. The timing leaves it out.
  bool isBesidePackscope = false;  // This or another one was at work.
  double copySeconds = 0;          // For `yardstickCopyBytes`. It rises when caches and memory are shared.
};

// More than a core's own caches hold.
constexpr size_t yardstickCopyBytes = 4 << 20;

struct TimingSample : Timing {
  Pace pace{};
};

struct ChunkCost {
  uint64_t compressedBytes = 0;
  float compressSeconds = 0;
  float decompressSeconds = 0;
};

// What both ends must hold before the first message.
struct SetupCost {
  uint64_t bytes = 0;
  double trainingSeconds = 0;
};

// What one job made of a row.
struct Outcome {
  Status status = Status::Ok;
  std::string problem{};  // Or, if it is ok, the codec's remark.
  Timing timing{};
  bool timedAlone = false;
  uint64_t peakMemoryBytes = 0;
  std::vector<ChunkCost> chunks{};
  Pace pace{};
  Pace calm{};                  // The calmest that the machine has been found.
  unsigned contextsAtOnce = 1;  // Those that had both chunks and a core.
  SetupCost setup{};
  Distortion distortion{};
  uint64_t windowBytes = 0;  // How far back the codec looks for repeats. 0 if it does not tell.
};

}  // namespace packscope
