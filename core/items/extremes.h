#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "core/items/shape.h"

namespace packscope {

// Of the floats that are finite and not the fill value.
struct Extremes {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  // The shape's element is a float.
  void take(const Shape& shape, std::span<const uint8_t> bytes);

  long double range() const { return low < high ? static_cast<long double>(high) - low : 0; }
};

}  // namespace packscope
