// SPDX-License-Identifier: MIT
#pragma once

#include <map>

#include "recorder/stream_order.h"
#include "recorder/trace_writer.h"

namespace packscope::recorder {

// The asynchronous copies that have a place in the trace and no bytes yet. Their buffers are right from
// when the copy is over until the program uses them again, so they are read in the call from which the
// program learns that it is over. A copy that is given up leaves its place empty.
class PendingCopies {
 public:
  explicit PendingCopies(TraceWriter& writer) : writer_(writer) {}

  bool empty() const { return copies_.empty(); }
  bool mayWriteTo(const Region& host) const;

  void add(Direction direction, const Region& host, const Mark& mark, bool mayBeOver);

  void finish(const Work& work);
  // For calls that usually wait for the work, and do not promise to. The program may rely on that and
  // reuse a buffer, so the bytes will count only if they are the same now and when the work is finished.
  void mayBeOver(const Work& work);

  void giveUp(const Work& work);
  void giveUp(const Region& host);
  void giveUpAll() { copies_.clear(); }

 private:
  struct Pending {
    Region host;
    Mark mark;
    Place place;
  };
  using Copies = std::multimap<uintptr_t, Pending>;

  Copies::const_iterator nextOverlap(const Region& host, Copies::const_iterator from) const;
  Copies::const_iterator firstOverlap(const Region& host) const;

  TraceWriter& writer_;
  Copies copies_;  // By address, since a batch may bring thousands.
  size_t longestSpan_ = 0;
};

}  // namespace packscope::recorder
