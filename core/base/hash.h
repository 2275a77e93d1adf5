#pragma once

#include <cstdint>
#include <span>

namespace packscope {

uint64_t xxh3(std::span<const uint8_t> bytes);

}  // namespace packscope
