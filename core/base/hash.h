#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace packscope {

uint64_t xxh3(std::span<const uint8_t> bytes);

// The same for the pieces that `next` gives, until one is empty.
uint64_t xxh3OfPieces(const std::function<std::span<const uint8_t>()>& next);

}  // namespace packscope
