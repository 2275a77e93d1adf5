// What a sorted sample of elements tells of their values. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/numbers/mapping.h"

namespace packscope::tensor {

struct Survey {
  static constexpr size_t mostSampled = 256;

  // There is at least one.
  explicit Survey(Elements elements);

  // An element's place in the order of all that its type has, and back.
  uint64_t keyOf(uint64_t bits) const;
  uint64_t bitsOf(uint64_t key) const;

  struct Filler {
    uint64_t bits;
    bool standsApart;  // Otherwise it is only common, and may be better left among the rest.
  };
  std::optional<Filler> findFiller(const Tolerance& tolerance) const;
  // It reads all the elements if the sample shares low bits.
  Ordering findOrdering() const;
  // How many values all the elements have at least, by those seen once and twice (Chao's estimate).
  size_t leastDistinct() const;
  // The mean logarithm of the gaps between neighbouring keys, in 256ths of a bit.
  int32_t gapCost() const;

  Elements elements;
  size_t sampled;
  uint64_t median;
  size_t distinct = 0;
  uint64_t keys[mostSampled];  // Ascending, each once.
  uint16_t counts[mostSampled];
};

// In 256ths of a bit, and at most 0.09 too low.
inline int32_t roughLog2(double value) { return (std::bit_cast<int64_t>(value) >> 44) - 1023 * 256; }

}  // namespace packscope::tensor
