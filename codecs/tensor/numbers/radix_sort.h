// Sorting with few branches to mispredict. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace packscope::tensor {

// By the unsigned number that `keyOf` gives, of which only the `varying` bits differ. `spare` has as much
// room.
template <int DigitBits, class T, class KeyOf>
void radixSort(T* items, T* spare, size_t count, uint64_t varying, KeyOf keyOf) {
  constexpr uint64_t digit = (1 << DigitBits) - 1;
  // Three digits tell nearly all apart.
  const int length = std::bit_width(varying),
            sortedFrom = std::max(length - 3 * DigitBits, std::countr_zero(varying));
  T* from = items;
  for (int shift = sortedFrom; shift < length; shift += DigitBits) {
    uint32_t starts[digit + 1] = {}, sum = 0;
    for (size_t i = 0; i < count; ++i) ++starts[keyOf(from[i]) >> shift & digit];
    for (uint32_t& start : starts) start = std::exchange(sum, sum + start);
    for (size_t i = 0; i < count; ++i) spare[starts[keyOf(from[i]) >> shift & digit]++] = from[i];
    std::swap(from, spare);
  }
  if (from != items) std::copy_n(from, count, items);
  if (sortedFrom == std::countr_zero(varying)) return;
  for (size_t i = 1; i < count; ++i) {
    if (keyOf(items[i - 1]) <= keyOf(items[i])) continue;
    const uint64_t shared = keyOf(items[i]) >> sortedFrom;
    size_t first = i - 1;
    while (first && keyOf(items[first - 1]) >> sortedFrom == shared) --first;
    while (i + 1 < count && keyOf(items[i + 1]) >> sortedFrom == shared) ++i;
    std::sort(items + first, items + i + 1, [&](const T& a, const T& b) { return keyOf(a) < keyOf(b); });
  }
}

}  // namespace packscope::tensor
