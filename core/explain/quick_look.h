#pragma once

#include <map>

#include "core/explain/slice_change.h"
#include "core/worker/kept_worker.h"

namespace packscope {

// Shows what one bound after another does to a slice, each in the time of a frame. It puts as much through
// the codec as that allows: the array, the slice alone, or some of its rows and columns. Any thread may call
// it.
class QuickLook {
 public:
  // By how fast `known`, which has the row's codec, and the calls before have been. Throws an Error.
  SliceChange at(const RowKey& row, const SlicePtr& slice, const RestoredArray& known,
                 const std::stop_token& stop);

 private:
  // Of a slice, as a dataset of its own.
  struct Excerpt {
    SlicePtr slice{};
    uint64_t step = 0;
    DatasetPtr dataset{};
    std::vector<double> thinnedValues{};
    uint64_t bytesForRatio = 0;  // Of its last message, without those that are not measured.
    std::shared_ptr<const SharedBytes> restored{};
  };
  static Excerpt excerptOf(const SlicePtr& slice, uint64_t step);

  // These two run on the worker's thread, which guards the rest.
  SliceChange look(uint64_t mostValues, const RowKey& row, const SlicePtr& slice, Worker& worker,
                   const std::stop_token& stop);
  SliceChange lookAtExcerpt(const RowKey& row, Worker& worker, const std::stop_token& stop);

  Excerpt excerpt_;
  uint64_t lastValues_ = 0;
  Seconds lastTime_{};
  std::map<std::string, double> valuesInAFrame_;  // By spec.
  KeptWorker worker_;
};

}  // namespace packscope
