#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace packscope {

// As HDF5 has it: over big-endian words, with each carry added back.
inline uint32_t fletcher32(std::span<const uint8_t> bytes) {
  const auto folded = [](uint64_t sum) { return sum ? (sum - 1) % 0xFFFF + 1 : 0; };
  constexpr size_t bytesBetweenFolds = 1 << 20;
  uint64_t low = 0;
  uint64_t high = 0;
  while (!bytes.empty()) {
    const size_t count = std::min(bytes.size(), bytesBetweenFolds);
    for (size_t i = 0; i + 1 < count; i += 2) high += low += bytes[i] << 8 | bytes[i + 1];
    if (count % 2) high += low += bytes[count - 1] << 8;
    low = folded(low);
    high = folded(high);
    bytes = bytes.subspan(count);
  }
  return high << 16 | low;
}

}  // namespace packscope
