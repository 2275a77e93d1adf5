// How the numeric and audio codecs see a block. Each view of a size is also the view of the bytes that
// it covers, as WithRemainder needs.
#pragma once

#include <algorithm>

#include "codecs/support/adapter.h"

namespace packscope::adapter {

template <class... Element>
constexpr uint32_t elementSet(Element... elements) {
  return ((1U << elements) | ...);
}

constexpr uint32_t integersTo32Bits = elementSet(PACKSCOPE_INT8, PACKSCOPE_INT16, PACKSCOPE_INT32);

inline size_t bytesPerElement(packscope_shape shape, size_t ifUntyped) {
  switch (shape.element) {
    case PACKSCOPE_INT8: return 1;
    case PACKSCOPE_INT16:
    case PACKSCOPE_FLOAT16:
    case PACKSCOPE_BFLOAT16: return 2;
    case PACKSCOPE_INT32:
    case PACKSCOPE_FLOAT32: return 4;
    case PACKSCOPE_INT64:
    case PACKSCOPE_FLOAT64: return 8;
    default: return ifUntyped;
  }
}

inline bool hasSign(packscope_shape shape, packscope_sign sign) {
  return shape.element >= PACKSCOPE_INT8 && shape.element <= PACKSCOPE_INT64 && shape.array &&
         shape.array->sign == sign;
}

inline double errorBoundOf(packscope_shape shape) { return shape.array ? shape.array->error_bound : 0; }
inline const uint8_t* fillOf(packscope_shape shape) {
  return shape.array && shape.array->has_fill ? shape.array->fill : nullptr;
}

// For libraries whose integers end at 32 bits: a wider element is two samples.
inline size_t bytesPerSample(packscope_shape shape, size_t ifUntyped) {
  return std::min<size_t>(bytesPerElement(shape, ifUntyped), 4);
}

// The block's whole rows or, where they are unknown, short or few, one row of all its elements.
struct NumberGrid {
  static constexpr size_t shortestSide = 16;
  static constexpr size_t mostChannels = 4;

  NumberGrid(size_t size, packscope_shape shape, size_t elementBytes)
      : elementBytes(elementBytes), width(size / elementBytes) {
    const size_t depth = std::max<size_t>(shape.channels, 1);
    if (depth > mostChannels || shape.width < shortestSide) return;
    const size_t wholeRows = width / depth / shape.width;
    if (wholeRows < shortestSide) return;
    channels = depth;
    width = shape.width;
    rows = wholeRows;
  }

  size_t bytes() const { return elementBytes * channels * width * rows; }

  size_t elementBytes;
  size_t channels = 1;
  size_t width;
  size_t rows = 1;
};

}  // namespace packscope::adapter
