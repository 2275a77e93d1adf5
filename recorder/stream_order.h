// SPDX-License-Identifier: MIT
#pragma once

#include <cuda.h>

#include <cstdint>
#include <map>
#include <tuple>

namespace packscope::recorder {

// Unlike a thread's id, never used twice.
uint64_t numberOfThisThread();

// A stream as a call of this thread names it. The default streams are CU_STREAM_LEGACY and
// CU_STREAM_PER_THREAD, never null.
struct StreamName {
  CUcontext context = nullptr;
  CUstream handle = nullptr;
};

// An operation in a stream. Numbers rise, and none is used twice.
struct Mark {
  uint64_t stream = 0;
  uint64_t number = 0;
};

// Some of the queued work, as a vector clock: for each stream, up to which mark.
struct Work {
  std::map<uint64_t, uint64_t> upTo{};

  bool includes(const Mark& mark) const {
    const auto found = upTo.find(mark.stream);
    return found != upTo.end() && found->second >= mark.number;
  }
};

// Follows which work waits for which, and which streams are being captured into a graph.
class StreamOrder {
 public:
  void create(StreamName name, bool blocking);
  void destroy(CUstream handle) { streams_.erase({nullptr, handle, 0}); }
  void destroy(CUevent event) { events_.erase(event); }
  void destroy(CUcontext context);

  // What an operation would wait for if it were queued now.
  Work aheadIn(StreamName name);
  // What is certain to be over once the stream, event or context has been found idle.
  Work of(StreamName name);
  Work of(CUevent event) const;
  Work of(CUcontext context) const;
  Work both(Work work, const Work& other) const;

  void queue(StreamName name, const Work& ahead);
  // Marks the operation that was queued last.
  Mark mark(StreamName name, bool writesToHost);
  void record(CUevent event, const Work& work) { events_[event] = {work}; }
  void finish(const Work& work);
  bool mayStillWriteToHost(const Work& work) const;

  bool capturing(StreamName name) { return find(name).capture != 0; }
  void beginCapture(StreamName name);
  void endCapture(StreamName name);
  // A stream that waits for an event of a capture joins that capture.
  void capture(CUevent event, StreamName name) { events_[event] = {{}, find(name).capture}; }
  void join(StreamName name, CUevent event);

 private:
  struct Stream {
    uint64_t id = 0;
    CUcontext context = nullptr;
    bool blocking = false;  // It and the legacy stream wait for each other.
    Work work{};
    uint64_t capture = 0;
  };
  struct Event {
    Work work{};
    uint64_t capture = 0;
  };
  struct Context {
    Work all{}, legacy{}, blocking{};
  };

  Stream& find(StreamName name);
  void merge(Work& into, const Work& other) const;

  std::map<std::tuple<CUcontext, CUstream, uint64_t>, Stream> streams_;
  std::map<CUevent, Event> events_;
  std::map<CUcontext, Context> contexts_;
  std::map<uint64_t, uint64_t> captureOrigins_;  // The stream that began each open capture.
  Work unfinished_, unfinishedHostWrites_;       // The last such mark of each stream that has one.
  uint64_t lastNumber_ = 0;
};

}  // namespace packscope::recorder
