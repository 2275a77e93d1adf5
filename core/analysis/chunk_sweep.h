#pragma once

#include "core/analysis/metric.h"

// What it costs to compress one dataset in small pieces.
namespace packscope {

// Powers of four from 256 B that are smaller than the dataset's largest message, and 0 for whole ones.
std::vector<uint64_t> chunkSizesFor(const Dataset& dataset);

// Slow codecs clear large tables for each chunk or message, which takes milliseconds.
std::vector<RowKey> withoutSlowCodecsInManyPieces(std::vector<RowKey> rows);

// Each spec at each of those sizes, except a slow codec in very many chunks.
std::vector<RowKey> planChunkSweep(const DatasetPtr& dataset, const std::vector<Spec>& specs);

// Of each codec with each of its steps, the configuration whose level is nearest to its default.
std::vector<Spec> oneLevelEach(const std::vector<Spec>& specs);

struct ChunkSweep {
  // One configuration's measured results, from the smallest chunks to the largest.
  using Series = std::vector<Result>;

  // `results` are all of `dataset`. Those on other threads than the first are left out.
  ChunkSweep(const Dataset& dataset, const std::vector<Result>& results);

  // Where a result stands on the axis: whole messages count as the largest of them.
  uint64_t sizeOf(const Result& result) const;
  // The figure as a fraction of that at the largest size, if `one` has reached it.
  std::optional<double> shareKept(const Series& one, const Result& result, Metric metric) const;
  // What each configuration keeps in chunks of about a page, of what it has in the largest.
  struct Cost {
    uint64_t smallChunkBytes;
    uint64_t largeChunkBytes;
    Metric speed;
    std::vector<double> ratiosKept{};
    std::vector<double> speedsKept{};
    bool isProvisional = false;
  };
  // None until a configuration has two sizes.
  std::optional<Cost> costOfSmallChunks(Metric speed) const;

  uint64_t largestMessage;
  uint64_t largestSize = 0;  // Among the results.
  std::vector<Series> series;
};

}  // namespace packscope
