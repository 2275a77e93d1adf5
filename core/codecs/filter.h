#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/items/shape.h"

namespace packscope {

// A reversible rearrangement that goes before a codec, inside the timed call.
struct Filter {
  using Apply = void (*)(size_t width, const uint8_t* input, size_t size, uint8_t* output);

  std::string_view name;
  size_t width;
  Apply forward;
  Apply backward;
  bool followsType = false;  // `width` is then for untyped bytes.

  size_t widthFor(const Shape& shape) const;
};

std::span<const Filter> allFilters();
const Filter* findFilter(std::string_view name);

}  // namespace packscope
