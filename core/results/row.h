#pragma once

#include <ctime>

#include "core/results/row_key.h"
#include "core/results/samples.h"

namespace packscope {

constexpr size_t samplesForOk = 3;

std::string_view nameOf(Status status);

// These have been through all of the measured bytes.
constexpr bool hasExactSize(Status status) { return status == Status::Ok || status == Status::Provisional; }
// Only these have sizes and times, and are ever ranked.
constexpr bool isMeasured(Status status) { return hasExactSize(status) || status == Status::Estimated; }

// Everything that was measured for one key.
struct Row : RowKey {
  Status status = Status::Pending;
  std::string problem{};
  uint64_t compressedBytes = 0;
  uint64_t peakMemoryBytes = 0;
  Timing survey{};  // Timed beside other jobs.
  Samples samples{};

  // Each chunk's size, and its least times so far. A saved run omits very long lists.
  std::shared_ptr<const std::vector<ChunkCost>> chunks{};

  std::time_t surveyedAt = 0;  // 0 if it is not known.
  bool isImported = false;     // From lzbench, which tells no memory and no chunks.

  // Its speeds over those of the configuration `baseline`, from samples taken back to back.
  std::string baseline{};
  Samples pairs{};
  bool isPairedWithTwin = false;  // That is the same configuration with the system's library.
  unsigned contextsAtOnce = 1;
  SetupCost setup{};
  Distortion distortion{};
  ErrorPlace worst{};
  size_t place = 0;  // In the plan that its run is a shard of, from 1. 0 if it has none.

  // An estimated row has been through so many bytes. Its size and times are scaled up from those, and it has
  // no memory and no chunks.
  uint64_t excerptBytes = 0;
  double sizeInterval = 0;  // The exact size should lie within this fraction, as a factor either way.

  // From the samples or, until there is one, from the survey.
  Estimate compressSeconds() const;
  Estimate decompressSeconds() const;
  Sensitivity sensitivityOf(double Timing::*direction) const;

  void record(Outcome outcome);
  void recordPair(const Outcome& own, const Spec& other, const Outcome& theirs);
};

bool hasEstimates(const auto& rows) {
  return std::ranges::any_of(rows, [](const auto& row) { return row.status == Status::Estimated; });
}

}  // namespace packscope
