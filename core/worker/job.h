#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/units.h"
#include "core/results/row.h"

namespace packscope {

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
  std::shared_ptr<const std::vector<Message>> messages;
  uint64_t chunkBytes = 0;
  bool isSurvey = true;    // A survey measures memory.
  bool isAlone = false;    // With no other job running, the timing is worth more care.
  uint64_t heapBytes = 0;  // What the survey found that the codec needs, to be touched first.
  Pace calm{};             // If it is known, each direction waits a little for the machine to be as calm.
};

CoderSetup coderFor(const Spec& spec);
Job nextJobOf(const Row& row, bool alone = true);

struct JobLimits {
  std::optional<Seconds> time{};
  uint64_t memoryBytes = 0;  // Beyond the data and the worker's buffers; 0 for half of the machine's.
};

}  // namespace packscope
