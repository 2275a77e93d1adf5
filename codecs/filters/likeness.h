// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <cstdint>

namespace packscope::filters {

constexpr unsigned fullLikeness = 16;

// Of two bytes: full if they are equal, and none from that far apart. 255 is next to 0.
constexpr unsigned likenessOf(uint8_t one, uint8_t other) {
  const auto up = static_cast<uint8_t>(one - other), down = static_cast<uint8_t>(other - one);
  const unsigned apart = up < down ? up : down;
  return apart < fullLikeness ? fullLikeness - apart : 0;
}

constexpr size_t likenessBlock = 512;

// Adds to sums[k] the likeness of each of `size` bytes to the one (k + 1) * `step` after it, for each k below
// `count`. `size` is a multiple of the block.
void addLikeness(const uint8_t* bytes, size_t size, size_t step, size_t count, uint32_t* sums);

}  // namespace packscope::filters
