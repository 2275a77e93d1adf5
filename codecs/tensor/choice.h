// Picks a block's treatment from a small sample. SPDX-License-Identifier: MIT
#pragma once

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
};

// `repeatedShare`, in 256ths, is what RepeatFinder saw.
Choice choose(const uint8_t* block, size_t size, uint32_t repeatedShare);

}  // namespace packscope::tensor
