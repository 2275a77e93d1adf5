#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/units.h"
#include "core/datasets/dataset.h"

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

// What a worker needs to make a codec's context.
struct CoderSetup {
  std::filesystem::path module;
  int level = 0;
  std::vector<int64_t> values;
  std::string filter{};
};

// One verified pass of one configuration over one dataset.
struct Job {
  CoderSetup coder;
  std::vector<Message> messages;
  uint64_t chunkBytes = 0;
  bool isSurvey = true;    // A survey measures memory.
  bool isAlone = false;    // With no other job running, the timing is worth more care.
  uint64_t heapBytes = 0;  // What the survey found that the codec needs, to be touched first.
};

struct JobLimits {
  std::optional<Seconds> time{};
  uint64_t memoryBytes = 0;  // Beyond the data and the worker's buffers; 0 for half of the machine's.
};

struct Outcome {
  Status status = Status::Ok;
  std::string problem{};
  Timing timing{};
  bool timedAlone = false;
  uint64_t peakMemoryBytes = 0;
  std::vector<ChunkCost> chunks{};
};

}  // namespace packscope
