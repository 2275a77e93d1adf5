// SPDX-License-Identifier: MIT
#pragma once

#include <optional>

#include "recorder/ledger.h"
#include "recorder/region.h"

namespace packscope::recorder {

enum class Direction { HostToDevice, DeviceToHost };

// Room in the trace for a copy whose bytes come later.
struct Place {
  Direction direction{};
  uint64_t nameOffset = 0;  // In calls.csv.
  uint64_t payloadOffset = 0;
  std::optional<size_t> previewHash{};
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
  bool stopped() const { return !ledger_ || ledger_->state != State::Open; }

  void copy(Direction direction, const Region& host);
  void launch() { append("launch", {}); }
  void sync() { append("sync", {}); }
  void count(Gap gap);
  void countRefusal(int cuptiError);
  void fail(int error);

  // None unless it is recording. A place that is never filled leaves the trace at the end, as a gap.
  std::optional<Place> keepPlace(Direction direction, const Region& host);
  // Notes what the bytes are now, unless that was done before. False if they cannot be read.
  bool preview(Place& place, const Region& host);
  // Leaves the place empty if the bytes differ from their preview.
  void fill(const Place& place, const Region& host);

 private:
  std::optional<Place> append(const char* call, const Region& host);
  bool store(const Place& place, const Region& host);

  Ledger* ledger_ = nullptr;
};

}  // namespace packscope::recorder
