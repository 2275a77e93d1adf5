// Finds repeats that lie too far apart for a sample to show them. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/format.h"

namespace packscope::tensor {

struct Repeats {
  // A repeat that is long enough to be a block of its own. Without one, `start` is where the scan ended.
  size_t start = 0;
  size_t length = 0;
  size_t distance = 0;
  uint32_t shortShare = 0;  // Of the bytes before it, in 256ths, that lie in shorter ones.
};

// Each window of the input has one anchor: its word with the greatest hash. That depends on the
// content and not the place, so both copies of a repeat tend to have the same anchor.
class RepeatFinder {
 public:
  void reset(const uint8_t* input, size_t size);
  const uint8_t* input() const { return input_; }
  // No repeat reaches further.
  void endAt(size_t end) { size_ = end; }

  // Looks at [from, to), up to the first long repeat, which may end after `to`.
  Repeats scan(size_t from, size_t to);

  // Only remembers [from, to), for what follows.
  void pass(size_t from, size_t to);

  // Looks at a few windows only.
  bool startsWithRepeat(size_t from);

 private:
  static constexpr int mostSlotBits = 12;
  struct Slot {
    uint32_t fingerprint;
    uint32_t position;  // The low bits: distances are exact up to 4 GiB, and every match is verified.
  };

  const uint8_t* input_ = nullptr;
  size_t size_ = 0;
  size_t window_ = 0;
  int slotBits_ = 0;
  Slot slots_[1 << mostSlotBits];
};

}  // namespace packscope::tensor
