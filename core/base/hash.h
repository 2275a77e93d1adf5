#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace packscope {

uint64_t xxh3(std::span<const uint8_t> bytes);
inline uint64_t xxh3(std::string_view text) {
  return xxh3(std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
}

// The same for the pieces that `next` gives, until one is empty.
uint64_t xxh3OfPieces(const std::function<std::span<const uint8_t>()>& next);

}  // namespace packscope
