// Picks a block's treatment from a small sample. SPDX-License-Identifier: MIT
#pragma once

#include <zstd.h>

#include "codecs/tensor/format.h"

namespace packscope::tensor {

struct Plan {
  Tag tag{};
  size_t stride = 0;        // Of Differences.
  unsigned flatPlanes = 0;  // A bit for each plane that is not worth coding.
  uint32_t cost = 0;        // Of the sample.
};

struct Choice {
  Plan best{};
  Plan withoutDictionary{};  // For a block that has more values than its sample had.
  size_t expectedBytes = 0;
};

// Of a byte, by a much quicker look than choose() takes.
uint32_t costAtAGlance(const uint8_t* block, size_t size);

// What is known of a block's repeats before its sample is taken.
struct LzHints {
  uint32_t repeatedShare = 0;  // In 256ths, as RepeatFinder saw it.
  bool followsLz = false;
};

Choice choose(const uint8_t* block, size_t size, LzHints hints, ZSTD_CCtx* lz);

}  // namespace packscope::tensor
