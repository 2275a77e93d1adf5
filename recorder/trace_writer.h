// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>

#include "recorder/ledger.h"

namespace packscope::recorder {

enum class Direction { HostToDevice, DeviceToHost };

// The host's side of a copy. Its rows are written end to end, without their padding.
struct Region {
  const void* start = nullptr;
  size_t rowBytes = 0;
  size_t rows = 1;
  size_t rowPitch = 0;
  size_t layers = 1;
  size_t layerPitch = 0;

  uint64_t bytes() const { return uint64_t{rowBytes} * rows * layers; }
};

// Adds calls to a trace, from any thread of any process, forked or not. It runs inside someone
// else's program, so it throws nothing, prints nothing, keeps no file open and leaves errno alone.
class TraceWriter {
 public:
  // Without a ledger at that path it records nothing.
  explicit TraceWriter(const char* ledgerPath);
  TraceWriter(const TraceWriter&) = delete;
  ~TraceWriter();

  bool attached() const { return ledger_ != nullptr; }

  // False during the delay, and once the recording has stopped.
  bool recording() const;

  void copy(Direction direction, const Region& host);
  void launch() { append("launch", {}); }
  void sync() { append("sync", {}); }
  void count(Gap gap);

 private:
  void append(const char* call, const Region& host);
  void appendLocked(const char* call, const Region& host, int64_t returnedNs);

  Ledger* ledger_ = nullptr;
};

}  // namespace packscope::recorder
