#pragma once

#include "core/reading/contents.h"

namespace packscope {

// A plane of an array: across its last two dimensions that are longer than a pixel's channels.
struct Slice {
  static constexpr uint64_t longestSide = 2048;

  Slice() = default;
  // Of an array with planes. `number` counts through the other dimensions. Throws an Error.
  Slice(const Contents& contents, size_t itemIndex, uint64_t number);

  // 0 unless it holds numbers, and has two dimensions above 1.
  static uint64_t planesOf(const Item& item);
  // The dimensions of a plane's rows and of its columns.
  static std::optional<std::pair<size_t, size_t>> axesOf(const Dimensions& dimensions);

  // From `height` times `width` elements in the item's own order.
  void takeValues(const Item& item, std::span<const uint8_t> bytes);

  size_t itemIndex = 0;
  uint64_t number = 0;
  std::string position;  // "[0, 9, :, :]"

  // Of a large plane, the middle.
  uint64_t top = 0;
  uint64_t left = 0;
  uint64_t height = 0;
  uint64_t width = 0;
  std::vector<double> values;  // Row by row. A fill value is NaN.

  // All but the outermost percent of the finite values on either side lie between these.
  double low = 0;
  double high = 0;
};

}  // namespace packscope
