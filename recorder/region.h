// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <cstdint>

namespace packscope::recorder {

// The host's side of a copy. Its rows are written end to end, without their padding.
struct Region {
  const void* start = nullptr;
  size_t rowBytes = 0;
  size_t rows = 1;
  size_t rowPitch = 0;
  size_t layers = 1;
  size_t layerPitch = 0;

  uint64_t bytes() const { return uint64_t{rowBytes} * rows * layers; }

  uintptr_t first() const { return reinterpret_cast<uintptr_t>(start); }
  // From the first byte to the last, padding included.
  size_t spanBytes() const {
    return bytes() ? (layers - 1) * layerPitch + (rows - 1) * rowPitch + rowBytes : 0;
  }

  // Errs towards yes, but tells the columns of one matrix apart, since halos are copied that way.
  bool mayOverlap(const Region& other) const {
    if (other.first() < first()) return other.mayOverlap(*this);
    const size_t distance = other.first() - first();
    if (distance >= spanBytes() || !other.bytes()) return false;
    if (!rowPitch || rowPitch != other.rowPitch || layerPitch % rowPitch || other.layerPitch % rowPitch)
      return true;
    const size_t column = distance % rowPitch;
    return column < rowBytes || column + other.rowBytes > rowPitch;
  }
};

}  // namespace packscope::recorder
