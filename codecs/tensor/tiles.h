// Cuts a stack of large planes into boxes, which are deep enough to interpolate in. SPDX-License-Identifier:
// MIT
#pragma once

#include <span>

#include "codecs/tensor/numbers/mapping.h"

namespace packscope::tensor {

// A tile is one strip of every plane, end to end. The sizes are in bytes, and the last strip may be shorter.
struct Tiling {
  size_t planes, plane, strip;

  size_t sizeAt(size_t start) const { return planes * std::min(strip, plane - start); }
  void gather(const uint8_t* stack, size_t start, uint8_t* tile) const;
  void scatter(const uint8_t* tile, size_t start, uint8_t* stack) const;
};

// For the first stack of a volume of floats, whose planes are `rows` by `columns`.
Tiling tilingFor(size_t planes, size_t rows, size_t columns, size_t width);

// Whether most values lie within the bound of the line between those two planes before and after.
bool isSmoothAcross(Elements volume, size_t plane, double bound);

}  // namespace packscope::tensor
