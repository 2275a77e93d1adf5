#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace packscope {

// A reversible rearrangement that goes before a codec, inside the timed call.
struct Filter {
  using Apply = void (*)(size_t width, const uint8_t* input, size_t size, uint8_t* output);

  std::string_view name;
  size_t width;
  Apply forward;
  Apply backward;
};

std::span<const Filter> allFilters();

// Throws a UsageError that suggests the nearest name.
const Filter& findFilter(std::string_view name);

}  // namespace packscope
