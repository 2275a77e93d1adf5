// The loops are left to the compiler's vectoriser. SPDX-License-Identifier: MIT
#include "codecs/filters/distances.h"

#include <cmath>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/filters/distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::filters::HWY_NAMESPACE {
namespace {

template <class Word, bool IsBigEndian, int Shift = 0>
struct Leading {
  static constexpr size_t width = sizeof(Word);

  static HWY_INLINE uint32_t at(const uint8_t* bytes, size_t index) {
    Word word;
    std::memcpy(&word, bytes + index * width, width);
    if constexpr (width == 8) return (IsBigEndian ? __builtin_bswap64(word) : word) >> Shift;
    if constexpr (IsBigEndian) return __builtin_bswap32(word);
    return static_cast<uint32_t>(word) << (32 - 8 * width) % 32;
  }
};

template <class Work>
HWY_INLINE void withLeading(PlainNumbers numbers, Work work) {
  // A double keeps the low six bits of its exponent.
  constexpr int ofDouble = 26;
  const bool isBig = numbers.isBigEndian;
  if (numbers.width == 1) return work(Leading<uint8_t, false>());
  if (numbers.width == 2) return isBig ? work(Leading<uint16_t, true>()) : work(Leading<uint16_t, false>());
  if (numbers.width == 4) return isBig ? work(Leading<uint32_t, true>()) : work(Leading<uint32_t, false>());
  if (!numbers.isFloat) return isBig ? work(Leading<uint64_t, true>()) : work(Leading<uint64_t, false>());
  return isBig ? work(Leading<uint64_t, true, ofDouble>()) : work(Leading<uint64_t, false, ofDouble>());
}

// A float's bits are nearly its logarithm.
HWY_INLINE int32_t distanceOf(uint32_t difference, float floor) {
  return __builtin_bit_cast(int32_t,
                            __builtin_fabsf(static_cast<float>(static_cast<int32_t>(difference))) + floor) >>
         19;
}

void readLeadingBits(PlainNumbers numbers, const uint8_t* HWY_RESTRICT bytes, size_t count,
                     uint32_t* HWY_RESTRICT values) {
  withLeading(numbers, [=]<class Type>(Type) HWY_ATTR {
    for (size_t i = 0; i < count; ++i) values[i] = Type::at(bytes, i);
  });
}

void addDistances(const uint32_t* HWY_RESTRICT values, const Probe* HWY_RESTRICT probes, size_t count,
                  int32_t* HWY_RESTRICT sums) {
  for (size_t k = 0; k < count; ++k) {
    int32_t sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < probesAtOnce; ++i)
      sum += distanceOf(values[probes[i].place + k] - values[probes[i].place], probes[i].floor);
    sums[k] += sum;
  }
}

void measureGroups(PlainNumbers numbers, const uint8_t* bytes, const Probe* probes, size_t count, size_t near,
                   size_t lag, int32_t* distances) {
  withLeading(numbers, [=]<class Type>(Type) HWY_ATTR {
    for (size_t group = 0; group < count; ++group) {
      const uint8_t* const here = bytes + probes[group].place * Type::width;
      const float floor = probes[group].floor;
      int32_t sum = 0;
#pragma GCC unroll 1
      for (size_t i = 0; i < groupNumbers; ++i) {
        const uint32_t first = Type::at(here, i + lag) - Type::at(here, i);
        const uint32_t second = Type::at(here, i + lag + near) - Type::at(here, i + near);
        sum += distanceOf(first, floor) + distanceOf(second - first, floor);
      }
      distances[group] = sum;
    }
  });
}

}  // namespace
}  // namespace packscope::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::filters {

HWY_EXPORT(readLeadingBits);
HWY_EXPORT(addDistances);
HWY_EXPORT(measureGroups);

void readLeadingBits(PlainNumbers numbers, const uint8_t* bytes, size_t count, uint32_t* values) {
  HWY_DYNAMIC_DISPATCH(readLeadingBits)(numbers, bytes, count, values);
}

void addDistances(const uint32_t* values, const Probe (&probes)[probesAtOnce], size_t count, int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(addDistances)(values, probes, count, sums);
}

void measureGroups(PlainNumbers numbers, const uint8_t* bytes, std::span<const Probe> probes, size_t near,
                   size_t lag, int32_t* distances) {
  HWY_DYNAMIC_DISPATCH(measureGroups)(numbers, bytes, probes.data(), probes.size(), near, lag, distances);
}

}  // namespace packscope::filters
#endif
