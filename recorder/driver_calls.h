// SPDX-License-Identifier: MIT
#pragma once

#include <mutex>
#include <set>

#include "recorder/arguments.h"
#include "recorder/copy_calls.h"
#include "recorder/pending_copies.h"

namespace packscope::recorder {

// Turns the driver calls of one process into a trace, from any thread. CUPTI does not support calls of
// the driver from its callbacks, so all that this knows comes from watching the program's own calls.
class DriverCalls {
 public:
  explicit DriverCalls(TraceWriter& writer) : writer_(writer) {}

  // With the name, parameters and current context that CUPTI gives.
  void enter(std::string_view name, const void* parameters, CUcontext context);
  void leave(std::string_view name, const void* parameters, CUresult result);

  void destroy(CUcontext context);

 private:
  struct Call {
    Arguments arguments{};
    StreamName stream{};
    // What the call waits for, or is queued behind. It is taken on entry, because other threads may
    // queue more while the call runs.
    Work work{};
    std::optional<CopyCall> copy{};
  };

  bool done() const { return writer_.stopped() && pending_.empty(); }
  void prepare(Call& call);
  void succeed(const Call& call);
  void recordCopies(const Call& call);
  void recordQueuedCopy(const Call& call, const Copy& copy);
  void queue(const Call& call);
  void sync();
  void finish(const Work& work);
  void endPoll(const Call& call, CUresult result);

  TraceWriter& writer_;
  std::mutex mutex_;  // Never held while the driver runs.
  AddressSpace addresses_;
  StreamOrder order_;
  PendingCopies pending_{writer_};
  std::map<std::pair<uint64_t, std::string_view>, Call> running_;  // By thread and name.
  std::set<const void*> foundBusy_;                                // Streams and events, at their last poll.
  bool queuedSinceSync_ = false;
};

}  // namespace packscope::recorder
