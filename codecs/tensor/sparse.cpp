// Squeezes and spreads elements with byte shuffles. SPDX-License-Identifier: MIT
#include "codecs/tensor/sparse.h"

#include <algorithm>
#include <bit>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/sparse.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET != HWY_SCALAR

// One shuffle moves a group of elements, and has a pattern for each value of their bits.
template <size_t Width>
struct Patterns {
  static constexpr size_t group = std::min<size_t>(8, 16 / Width);
  static constexpr unsigned all = (1 << group) - 1;
  alignas(16) uint8_t squeezing[all + 1][group * Width] = {};
  alignas(16) uint8_t spreading[all + 1][group * Width] = {};

  constexpr Patterns() {
    for (size_t bits = 0; bits <= all; ++bits) {
      uint8_t kept = 0;
      for (size_t byte = 0; byte < group * Width; ++byte) {
        const bool isKept = bits >> byte / Width & 1;
        spreading[bits][byte] = isKept ? kept : 0x80;
        if (isKept) squeezing[bits][kept++] = byte;
      }
    }
  }
};

template <size_t Width>
constexpr Patterns<Width> patterns;

#endif

template <class T>
size_t squeezeAs(uint64_t filler, const uint8_t* input, size_t count, uint8_t* bitmap, uint8_t* kept) {
  const auto common = static_cast<T>(filler);
  uint8_t* next = kept;
  size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  using P = Patterns<sizeof(T)>;
  const hn::FixedTag<T, P::group> d;
  const hn::Repartition<uint8_t, decltype(d)> d8;
#pragma GCC unroll 2
  for (; done < count / 8 * 8; done += 8) {
    unsigned eight = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < 8; i += P::group) {
      const auto bytes = hn::LoadU(d8, input + (done + i) * sizeof(T));
      uint8_t equal[8];
      hn::StoreMaskBits(d, hn::BitCast(d, bytes) == hn::Set(d, common), equal);
      const size_t bits = equal[0] ^ P::all;
      hn::StoreU(hn::TableLookupBytes(bytes, hn::LoadU(d8, patterns<sizeof(T)>.squeezing[bits])), d8, next);
      next += hwy::PopCount(bits) * sizeof(T);
      eight |= bits << i;
    }
    bitmap[done / 8] = eight;
  }
#endif
  std::fill(bitmap + done / 8, bitmap + bitmapBytes(count), 0);
  for (; done < count; ++done) {
    const T element = load<T>(input + done * sizeof(T));
    put(next, element);
    next += (element != common) * sizeof(T);
    bitmap[done / 8] |= (element != common) << done % 8;
  }
  return (next - kept) / sizeof(T);
}

// Masks have long runs, which need no shuffles.
constexpr size_t run = 64;

template <class T>
HWY_INLINE void copyRun(const uint8_t* from, uint8_t* to) {
  const hn::CappedTag<uint8_t, run> d;
  for (size_t i = 0; i < run * sizeof(T); i += hn::Lanes(d)) hn::StoreU(hn::LoadU(d, from + i), d, to + i);
}

template <class T>
void spreadAs(uint64_t filler, const uint8_t* bitmap, const uint8_t* kept, size_t count, uint8_t* output) {
  const auto common = static_cast<T>(filler);
  size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  using P = Patterns<sizeof(T)>;
  const hn::FixedTag<uint8_t, P::group * sizeof(T)> d;
  const auto fill = hn::BitCast(d, hn::Set(hn::Repartition<T, decltype(d)>(), common));
  for (; done + run <= count; done += run) {
    uint8_t* const place = output + done * sizeof(T);
    const auto word = load<uint64_t>(bitmap + done / 8);
    if (word == 0) {
      for (size_t i = 0; i < run; ++i) put(place + i * sizeof(T), common);
    } else if (word == UINT64_MAX) {
      copyRun<T>(kept, place);
      kept += run * sizeof(T);
    } else {
#pragma GCC unroll 32
      for (size_t i = 0; i < run; i += P::group) {
        const auto pattern = hn::LoadU(d, patterns<sizeof(T)>.spreading[word >> i & P::all]);
        hn::StoreU(hn::TableLookupBytesOr0(hn::LoadU(d, kept) ^ fill, pattern) ^ fill, d,
                   place + i * sizeof(T));
        kept += hwy::PopCount(word >> i & P::all) * sizeof(T);
      }
    }
  }
#endif
  for (; done < count; ++done) {
    const bool isKept = bitmap[done / 8] >> done % 8 & 1;
    put(output + done * sizeof(T), isKept ? load<T>(kept) : common);
    kept += isKept * sizeof(T);
  }
}

template <class T>
void pickAs(const uint8_t* bitmap, const uint8_t* input, size_t count, uint8_t* kept) {
  size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  using P = Patterns<sizeof(T)>;
  const hn::FixedTag<uint8_t, P::group * sizeof(T)> d;
  for (; done + run <= count; done += run) {
    const uint8_t* place = input + done * sizeof(T);
    const auto word = load<uint64_t>(bitmap + done / 8);
    if (word == UINT64_MAX) {
      copyRun<T>(place, kept);
      kept += run * sizeof(T);
    } else if (word) {
#pragma GCC unroll 32
      for (size_t i = 0; i < run; i += P::group) {
        const auto pattern = hn::LoadU(d, patterns<sizeof(T)>.squeezing[word >> i & P::all]);
        hn::StoreU(hn::TableLookupBytes(hn::LoadU(d, place + i * sizeof(T)), pattern), d, kept);
        kept += hwy::PopCount(word >> i & P::all) * sizeof(T);
      }
    }
  }
#endif
  for (; done < count; ++done) {
    put(kept, load<T>(input + done * sizeof(T)));
    kept += (bitmap[done / 8] >> done % 8 & 1) * sizeof(T);
  }
}

template <class T>
void widenBitmapAs(const uint8_t* bitmap, size_t count, uint8_t* output) {
  const hn::CappedTag<T, 8> d;
  alignas(64) static constexpr T bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
  for (size_t i = 0; i < bitmapBytes(count) * 8; i += hn::Lanes(d)) {
    const auto isSet = hn::TestBit(hn::Set(d, bitmap[i / 8]), hn::Load(d, bits + i % 8));
    hn::StoreU(hn::VecFromMask(d, isSet), d, reinterpret_cast<T*>(output) + i);
  }
}

template <class T>
size_t countZerosAs(const uint8_t* input, size_t count) {
  uint32_t zeros = 0;
  for (size_t i = 0; i < count; ++i) zeros += load<T>(input + i * sizeof(T)) == 0;
  return zeros;
}

size_t countZeros(size_t width, const uint8_t* input, size_t count) {
  return withElement(width, [](auto zero) { return &countZerosAs<decltype(zero)>; })(input, count);
}

void pick(size_t width, const uint8_t* bitmap, const uint8_t* input, size_t count, uint8_t* kept) {
  (width == 4 ? pickAs<uint32_t> : pickAs<uint64_t>)(bitmap, input, count, kept);
}

void widenBitmap(size_t width, const uint8_t* bitmap, size_t count, uint8_t* output) {
  (width == 4 ? widenBitmapAs<uint32_t> : widenBitmapAs<uint64_t>)(bitmap, count, output);
}

size_t squeeze(size_t width, uint64_t filler, const uint8_t* input, size_t count, uint8_t* bitmap,
               uint8_t* kept) {
  return withElement(width, [](auto zero) { return &squeezeAs<decltype(zero)>; })(filler, input, count,
                                                                                  bitmap, kept);
}

void spread(size_t width, uint64_t filler, const uint8_t* bitmap, const uint8_t* kept, size_t count,
            uint8_t* output) {
  withElement(width, [](auto zero) { return &spreadAs<decltype(zero)>; })(filler, bitmap, kept, count,
                                                                          output);
}

size_t countKept(const uint8_t* bitmap, size_t count) {
  size_t kept = 0, done = 0;
  for (; done + 64 <= count; done += 64) kept += hwy::PopCount(load<uint64_t>(bitmap + done / 8));
  for (; done < count; ++done) kept += bitmap[done / 8] >> done % 8 & 1;
  return kept;
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(squeeze);
HWY_EXPORT(spread);
HWY_EXPORT(pick);
HWY_EXPORT(widenBitmap);
HWY_EXPORT(countKept);
HWY_EXPORT(countZeros);

size_t countZeros(size_t width, const uint8_t* input, size_t count) {
  return HWY_DYNAMIC_DISPATCH(countZeros)(width, input, count);
}

size_t squeeze(size_t width, uint64_t filler, const uint8_t* input, size_t count, uint8_t* bitmap,
               uint8_t* kept) {
  return HWY_DYNAMIC_DISPATCH(squeeze)(width, filler, input, count, bitmap, kept);
}

void spread(size_t width, uint64_t filler, const uint8_t* bitmap, const uint8_t* kept, size_t count,
            uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(spread)(width, filler, bitmap, kept, count, output);
}

void pick(size_t width, const uint8_t* bitmap, const uint8_t* input, size_t count, uint8_t* kept) {
  HWY_DYNAMIC_DISPATCH(pick)(width, bitmap, input, count, kept);
}

void widenBitmap(size_t width, const uint8_t* bitmap, size_t count, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(widenBitmap)(width, bitmap, count, output);
}

size_t countKept(const uint8_t* bitmap, size_t count) {
  return HWY_DYNAMIC_DISPATCH(countKept)(bitmap, count);
}

}  // namespace packscope::tensor
#endif
