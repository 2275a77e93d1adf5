// Sorting without branches to mispredict. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace packscope::tensor {

// By the unsigned number that `keyOf` gives, of which only the `varying` bits differ. `spare` has as much
// room.
template <class T, class KeyOf>
void radixSort(T* items, T* spare, size_t count, uint64_t varying, KeyOf keyOf) {
  T* from = items;
  for (int shift = 0; shift < 64; shift += 8) {
    if (!(varying >> shift & 255)) continue;
    uint32_t starts[256] = {}, sum = 0;
    for (size_t i = 0; i < count; ++i) ++starts[keyOf(from[i]) >> shift & 255];
    for (uint32_t& start : starts) start = std::exchange(sum, sum + start);
    for (size_t i = 0; i < count; ++i) spare[starts[keyOf(from[i]) >> shift & 255]++] = from[i];
    std::swap(from, spare);
  }
  if (from != items) std::copy_n(from, count, items);
}

}  // namespace packscope::tensor
