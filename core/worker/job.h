#pragma once

#include <array>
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
  Steps steps{};
  std::vector<std::string> libraries{};  // Of another build.
};

// Chunks fall into two halves at random. Each half is coded with what was trained on the other.
struct Dictionaries {
  std::array<std::vector<uint8_t>, 2> forHalf;
  double trainingSeconds = 0;  // Of one.

  static uint64_t lotOf(uint64_t chunk);  // Random, and the same in every run.
  static size_t halfOf(uint64_t chunk) { return lotOf(chunk) >> 32 & 1; }
  // A program would have only one.
  const std::vector<uint8_t>& larger() const { return forHalf[forHalf[1].size() > forHalf[0].size()]; }
};

// What a bound lets the messages of one item do.
struct ItemBound {
  uint64_t messages = 1;
  double bound = 0;
  filters::Spread spread{};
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
  unsigned contexts = 1;
  bool hasBase = false;
  std::vector<uint8_t> comesBack{};  // For each message of a trace, if its two directions are coded apart.
  std::shared_ptr<const Dictionaries> dictionaries{};
  ErrorBound bound{};
  std::vector<ItemBound> itemBounds{};  // With a bound, for each item.

  uint64_t dataBytes() const;
};

CoderSetup coderFor(const Spec& spec);
Job nextJobOf(const Row& row, bool alone = true);

struct JobLimits {
  std::optional<Seconds> time{};
  uint64_t memoryBytes = 0;  // Beyond the data and the worker's buffers; 0 for half of the machine's.
};

}  // namespace packscope
