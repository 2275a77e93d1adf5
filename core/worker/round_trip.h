#pragma once

#include "core/os/memory.h"
#include "core/worker/job.h"

namespace packscope {

// Measures jobs inside a worker, keeping its buffers from one to the next.
class RoundTrip {
 public:
  // Throws what Coder does, and an Error if the bytes that come back differ.
  Outcome measure(const Job& job, const Descriptor& data);

 private:
  Mapping packed_;
  Mapping restored_;
};

}  // namespace packscope
