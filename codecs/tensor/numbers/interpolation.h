// Predicts from both sides, from coarse to fine, and rounds what is left. SPDX-License-Identifier: MIT
//
// Where a field changes by less than the bound from one value to the next, differences still have to trace
// every contour. This needs only a few of its values.
#pragma once

#include <span>
#include <vector>

#include "codecs/tensor/numbers/clusters.h"

namespace packscope::tensor {

// The guess for an odd slice at an edge is a + (weight * (near - a) - (far - a)) / 8, where a is the even
// slice before it, from which the other two are counted.
struct Edge {
  int weight, near, far;
};
constexpr Edge firstEdge{6, 1, 2}, lastEdge{3, 1, -1}, beyondEdge{-3, -1, -1};

class Interpolator {
 public:
  // An integer moves by at most half of two to this power.
  static constexpr unsigned roundingBits = 8;
  // An integer that may come back as anything.
  static constexpr uint32_t absent = 0x80000000;

  // Both work on narrow integers, and leave in `values` what comes back. Returns the end of its description.
  uint8_t* encode(Integers values, std::span<const size_t> strides, Integers residuals, uint8_t* output);
  void read(Reader& reader, size_t count);
  void decode(Integers residuals, Integers values);
  // The residuals of each halving, in their order.
  std::vector<Band> bands() const;

  // Takes every other slice out of the array, along one dimension.
  struct Halving {
    size_t outer, side, inner;
    bool isCubic = false;
    bool bendsAtEdges = false;  // Otherwise guesses are straight there, and level beyond the last even slice.
    unsigned shift = 0;
    Band odd{};

    size_t evenSide() const { return (side + 1) / 2; }
    size_t evenCount() const { return outer * evenSide() * inner; }
  };

 private:
  Halving along(size_t dimension) const;
  void rebuild(Integers residuals, Integers values, bool rounds);

  std::vector<size_t> sides_;  // The fastest first.
  std::vector<Halving> halvings_;
  Scratch spare_, odd_;
};

}  // namespace packscope::tensor
