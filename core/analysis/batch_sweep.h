#pragma once

#include "core/analysis/metric.h"

// What it gains to compress several lines together, and how long they then have to wait.
namespace packscope {

constexpr double usualLinesPerSecond = 1000;
double parseLinesPerSecond(std::string_view text);  // Throws a UsageError.

inline uint64_t linesPerBatchOf(const RowKey& key) { return key.dataset->cutting.linesPerMessage; }

// Powers of four from one line, and the dataset's own batch. None makes the whole of it one message.
std::vector<Cutting> batchesToSweep(const Dataset& lines);

// What a batch adds for its first line, when lines come evenly.
struct BatchDelay {
  BatchDelay(const Result& measured, double linesPerSecond);

  double waitSeconds;  // For the batch to fill.
  Estimate compressSeconds;
  double load;  // The share of the time that is spent compressing.

  // Otherwise batches queue up, and the delay has no end.
  bool keepsUp() const { return load <= 1; }
  Estimate seconds() const { return Estimate{waitSeconds} + compressSeconds; }
};

struct BatchSweep {
  // One configuration's measured results, from the smallest batches to the largest.
  using Series = std::vector<Result>;

  // `results` are all of one input. Those in other chunks or on other threads than its first are left out.
  BatchSweep(const std::vector<Result>& results, double rate);

  BatchDelay delayOf(const Result& result) const { return {result, linesPerSecond}; }

  // Each is the best ratio in its batches, of the configurations that keep up.
  struct Finding {
    Result smallest;
    Result enough;  // The smallest batches that reach `enoughOfTheBest`.
    Result best;
  };
  static constexpr double enoughOfTheBest = 0.9;
  std::optional<Finding> finding() const;

  double linesPerSecond;
  std::vector<uint64_t> batches;  // In lines, ascending.
  std::vector<Series> series;
};

// One for each input that is measured in several batches.
std::vector<BatchSweep> batchSweepsIn(const std::vector<Result>& results, double linesPerSecond);

}  // namespace packscope
