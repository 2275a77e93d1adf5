#pragma once

#include <future>
#include <map>
#include <mutex>

#include "core/datasets/repeats.h"
#include "core/results/row.h"

namespace packscope {

// Hands out excerpts, and works out from a row on one what the whole would give. Any thread may call it.
class Estimator {
 public:
  struct Excerpt {
    DatasetPtr dataset;
    Repeats repeats;
    bool cutsChunks;  // Its own are much shorter than the dataset's.
  };
  using ExcerptPtr = std::shared_ptr<const Excerpt>;

  // These throw an Error if the data cannot be read.
  ExcerptPtr excerptFor(const RowKey& key, uint64_t bytes);
  static Row estimateFrom(const RowKey& key, const Excerpt& excerpt, Outcome outcome);

 private:
  std::mutex mutex_;
  std::map<std::tuple<DatasetPtr, uint64_t, uint64_t>, std::shared_future<ExcerptPtr>> excerpts_;
  uint64_t keptBytes_ = 0;
};

}  // namespace packscope
