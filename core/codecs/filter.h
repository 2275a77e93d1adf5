#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/items/shape.h"

namespace packscope {

// A reversible rearrangement that goes before a codec, inside the timed call.
struct Filter {
  using Apply = void (*)(size_t width, const uint8_t* input, size_t size, uint8_t* output);

  std::string_view name;  // Of one for records, without its width.
  size_t width;
  Apply forward;
  Apply backward;
  bool followsType = false;  // `width` is then for untyped bytes.

  size_t widthFor(const Shape& shape) const;
};

// Those that are offered. Besides, "shuffle" and "bytedelta" take the width of any record.
std::span<const Filter> allFilters();
constexpr size_t widestRecord = 4096;

std::optional<Filter> findFilter(std::string_view name);

}  // namespace packscope
