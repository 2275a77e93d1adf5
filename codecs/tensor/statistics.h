// Counting and estimating, in integers so that every machine chooses alike. SPDX-License-Identifier: MIT
#pragma once

#include <array>

#include "codecs/tensor/format.h"

namespace packscope::tensor {

using Histogram = std::array<uint32_t, 256>;

// Costs are in 256ths of a bit.
constexpr uint32_t bit = 256;

// Above this cost a byte, coding saves too little for its time.
constexpr uint32_t flatCost = 8 * bit - bit / 8;

// Where the `index`th piece of a sample starts, when each has `slack` bytes to move in. Pieces lie
// unevenly, or they would all meet the same columns of a matrix.
inline size_t scatter(size_t index, size_t slack) {
  return (static_cast<uint32_t>(index * 0x9E3779B1) * uint64_t{slack + 1}) >> 32;
}

// Adds about `wanted` bytes from all over `bytes` to `counts`, or all of them. Returns how many.
size_t countSample(const uint8_t* bytes, size_t size, size_t wanted, Histogram& counts);

// The entropy of all that `counts` holds, raised by what a small sample hides.
uint32_t costOf(const Histogram& counts);

// The samples of a plane in the blocks before. While they are alike, together they make a better code.
struct EarlierCounts {
  // Adds them to `sample`, or starts afresh.
  void pool(Histogram& sample);

  Histogram counts;
  uint32_t total = 0;
  bool areAlike = false;
};

// Gives a count of 1 to each value in `bytes` that has none.
void countMissing(const uint8_t* bytes, size_t size, Histogram& counts);

// Grows with the bits that the differences of `a` and `b` would take. `size` is a multiple of 64.
uint32_t distanceBetween(const uint8_t* a, const uint8_t* b, size_t size);

}  // namespace packscope::tensor
