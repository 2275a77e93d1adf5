#pragma once

#include <functional>

#include "core/datasets/sample.h"
#include "core/os/memory.h"
#include "core/worker/job.h"

namespace packscope {

// Measures jobs inside a worker, keeping its buffers from one to the next.
class RoundTrip {
 public:
  // `onBuffers` learns how much it is about to hold, with the data, whenever that changes.
  explicit RoundTrip(std::function<void(uint64_t bytes)> onBuffers) : onBuffers_(std::move(onBuffers)) {}

  // Throws what Coder does, and an Error if what comes back differs by more than the job allows.
  Outcome measure(const Job& job, const FilePlace& data);

  // As Worker::restore. Nothing is timed or checked.
  std::vector<uint64_t> restore(const Job& job, const FilePlace& data, Extent extent,
                                const FilePlace& output);

 private:
  // Tells `onBuffers` of the data, and makes the buffers at least that large.
  void reserveBeside(const Mapping& input, uint64_t packedBytes, uint64_t restoredBytes);

  std::function<void(uint64_t)> onBuffers_;
  uint64_t bufferBytes_ = 0;
  Mapping packed_;
  Mapping restored_;
};

}  // namespace packscope
