#pragma once

#include <packscope/codec.h>

namespace packscope {

// What codecs are told of a block. Millions of messages share a few arrays, so each is kept once, for good.
struct Shape : packscope_shape {
  constexpr Shape(uint32_t element = PACKSCOPE_UNTYPED, uint32_t channels = 0, uint32_t width = 0)
      : packscope_shape{element, channels, width, nullptr} {}

  Shape in(const packscope_array& whole) const;

  double errorBound() const { return array ? array->error_bound : 0; }

  bool operator==(const Shape& other) const {
    return element == other.element && channels == other.channels && width == other.width &&
           array == other.array;
  }
};

}  // namespace packscope
