#pragma once

#include <functional>

#include "core/os/memory.h"
#include "core/worker/job.h"

namespace packscope {

// Measures jobs inside a worker, keeping its buffers from one to the next.
class RoundTrip {
 public:
  // `onBuffers` learns how much it is about to hold, with the data, whenever that changes.
  explicit RoundTrip(std::function<void(uint64_t bytes)> onBuffers) : onBuffers_(std::move(onBuffers)) {}

  // Throws what Coder does, and an Error if the bytes that come back differ.
  Outcome measure(const Job& job, const FilePlace& data);

 private:
  std::function<void(uint64_t)> onBuffers_;
  uint64_t bufferBytes_ = 0;
  Mapping packed_;
  Mapping restored_;
};

}  // namespace packscope
