#pragma once

#include <span>
#include <vector>

#include "codecs/filters/narrowing.h"
#include "core/items/shape.h"

namespace packscope {

// narrow+, for one message at a time. A few bytes in front of it say which type its numbers took, if any.
class NarrowStep {
 public:
  static constexpr size_t mostHeaderBytes = 2 + 8 * filters::Narrowing::mostMarkers;

  explicit NarrowStep(size_t largestBlock) : room_(largestBlock + PACKSCOPE_INPUT_SLACK) {}

  // What is handed on to the filter or the codec. It lasts until the next call.
  template <class Byte>
  struct Inner {
    size_t headerBytes;
    std::span<Byte> bytes;
    Shape shape;
  };

  Inner<const uint8_t> narrow(std::span<const uint8_t> input, const Shape& shape, uint8_t* header);

  // Where the codec has to restore `packed` to, after which `widen` fills the same `output`.
  Inner<uint8_t> prepare(std::span<const uint8_t> packed, std::span<uint8_t> output, const Shape& shape);
  void widen(std::span<uint8_t> output) const;

 private:
  Shape narrowShapeOf(Shape shape);

  std::vector<uint8_t> room_;
  filters::NumberType from_;
  std::optional<filters::Narrowing> to_;
  packscope_array array_{};
};

}  // namespace packscope
