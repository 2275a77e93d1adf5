#pragma once

#include <cstdint>
#include <vector>

#include "core/items/time_slot.h"

namespace packscope {

struct Extent {
  uint64_t offset;
  uint64_t bytes;

  uint64_t end() const { return offset + bytes; }
};

// Which bytes of an input are measured: all of them, or windows spread evenly from start to end.
class Sample {
 public:
  // Few, long windows keep the repeats that codecs find.
  static constexpr uint64_t mostWindows = 32;

  Sample(uint64_t totalBytes, uint64_t mostBytes, uint64_t windows = mostWindows);

  uint64_t bytes() const { return bytes_; }
  void moveBy(uint64_t offset) {
    for (Extent& window : windows_) window.offset += offset;
  }

  // The parts of `extent` that are in the sample, in order.
  std::vector<Extent> within(Extent extent) const;
  uint64_t bytesWithin(Extent extent) const;

  // Whether a window holds `offset` or ends at it.
  bool touches(uint64_t offset) const;

 private:
  uint64_t bytes_;
  std::vector<Extent> windows_;
};

// How much of an input to read, and by when.
struct SampleSize {
  uint64_t bytes;
  uint64_t windows = Sample::mostWindows;
  TimeSlot time{};
};

}  // namespace packscope
