#pragma once

#include <ctime>

#include "core/codecs/spec.h"
#include "core/datasets/dataset.h"
#include "core/measuring/statistics.h"
#include "core/worker/job.h"

namespace packscope {

constexpr size_t samplesForOk = 3;

std::string_view nameOf(Status status);

// Only these have sizes and times, and are ever ranked.
constexpr bool isMeasured(Status status) { return status == Status::Ok || status == Status::Provisional; }

CoderSetup coderFor(const Spec& spec);

// Everything that was measured of one configuration on one dataset at one chunk size.
struct Row {
  DatasetPtr dataset;
  Spec spec;
  uint64_t chunkBytes = 0;

  Status status = Status::Pending;
  std::string problem{};
  uint64_t compressedBytes = 0;
  uint64_t peakMemoryBytes = 0;
  Timing survey{};                // Timed beside other jobs.
  std::vector<Timing> samples{};  // Timed alone.

  // Each chunk's size, and its least times so far. A saved run omits very long lists.
  std::shared_ptr<const std::vector<ChunkCost>> chunks{};

  std::time_t surveyedAt = 0;  // 0 if it is not known.
  bool isImported = false;     // From lzbench, which tells no memory and no chunks.

  // From the samples or, until there is one, from the survey.
  Estimate compressSeconds() const;
  Estimate decompressSeconds() const;

  Job nextJob(bool alone = true) const;
  void record(Outcome outcome);
};

// A pending row for each pair, dataset by dataset.
std::vector<Row> planRows(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs,
                          uint64_t chunkBytes);
// The same at each chunk size in turn.
std::vector<Row> planSweep(const std::vector<DatasetPtr>& datasets, const std::vector<Spec>& specs,
                           const std::vector<uint64_t>& chunkSizes);

}  // namespace packscope
