// The first of a pair lies in the low half. SPDX-License-Identifier: MIT
#include "codecs/tensor/pairs.h"

#include <algorithm>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/pairs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Visit>
HWY_INLINE void eachLarge(const uint8_t* bytes, size_t size, Visit visit) {
  const hn::CappedTag<uint8_t, 64> d;
  size_t done = 0;
  for (; done + hn::Lanes(d) <= size; done += hn::Lanes(d)) {
    uint8_t mask[8] = {};
    const auto values = hn::LoadU(d, bytes + done);
    hn::StoreMaskBits(d, hn::Max(values, hn::Set(d, escape)) == values, mask);
    for (auto bits = load<uint64_t>(mask); bits; bits &= bits - 1) visit(done + __builtin_ctzll(bits));
  }
  for (; done < size; ++done) {
    if (bytes[done] >= escape) visit(done);
  }
}

size_t pairUp(const uint8_t* HWY_RESTRICT bytes, size_t size, uint8_t* HWY_RESTRICT pairs, uint8_t* large,
              size_t most) {
  for (size_t i = 0; i < size / 2; ++i) {
    const uint8_t first = bytes[2 * i], second = bytes[2 * i + 1];
    pairs[i] = (first < escape ? first : escape) | (second < escape ? second : escape) << 4;
  }
  if (size % 2) pairs[size / 2] = std::min(bytes[size - 1], escape);
  size_t count = 0;
  eachLarge(bytes, size, [&](size_t i) {
    if (count < most) large[count] = bytes[i];
    ++count;
  });
  return count;
}

void unpair(const uint8_t* HWY_RESTRICT pairs, Reader large, size_t size, uint8_t* HWY_RESTRICT bytes) {
  for (size_t i = 0; i < size / 2; ++i) put<uint16_t>(bytes + 2 * i, (pairs[i] | pairs[i] << 4) & 0x0F0F);
  if (size % 2) bytes[size - 1] = pairs[size / 2] & 15;
  eachLarge(bytes, size, [&](size_t i) { bytes[i] = large.get<uint8_t>(); });
  check(!large.left());
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(pairUp);
HWY_EXPORT(unpair);

size_t pairUp(const uint8_t* bytes, size_t size, uint8_t* pairs, uint8_t* large, size_t most) {
  return HWY_DYNAMIC_DISPATCH(pairUp)(bytes, size, pairs, large, most);
}

void unpair(const uint8_t* pairs, Reader large, size_t size, uint8_t* bytes) {
  HWY_DYNAMIC_DISPATCH(unpair)(pairs, large, size, bytes);
}

}  // namespace packscope::tensor
#endif
