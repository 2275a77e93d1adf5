// Differences of bytes, and the running sums that undo them. SPDX-License-Identifier: MIT
#include <algorithm>
#include <array>
#include <stdexcept>

#include "codecs/filters/filters.h"
#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/filters/delta.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One or two blocks of 16 bytes, within which bytes move cheaply.
using Tag = hn::CappedTag<uint8_t, 32>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr size_t lanes = hn::MaxLanes(tag);

void delta(size_t stride, const uint8_t* input, size_t size, uint8_t* output) {
  size_t i = std::min(stride, size);
  std::copy_n(input, i, output);
  for (; i < size && reinterpret_cast<uintptr_t>(output + i) % lanes != 0; ++i)
    output[i] = static_cast<uint8_t>(input[i] - input[i - stride]);
  HWY_UNROLL(4)
  for (; i + lanes <= size; i += lanes)
    hn::Store(hn::Sub(hn::LoadU(tag, input + i), hn::LoadU(tag, input + i - stride)), tag, output + i);
  for (; i < size; ++i) output[i] = static_cast<uint8_t>(input[i] - input[i - stride]);
}

#if HWY_TARGET != HWY_SCALAR
template <int Distance>
HWY_INLINE Vector sumWithinBlocks(Vector bytes) {
  if constexpr (Distance >= 16)
    return bytes;
  else
    return sumWithinBlocks<2 * Distance>(hn::Add(bytes, hn::ShiftLeftBytes<Distance>(tag, bytes)));
}

// Indices that repeat `stride` bytes of a block, from `first` on, and start again every `period` lanes.
HWY_INLINE Vector repeating(size_t stride, size_t first, size_t period, size_t phase = 0) {
  uint8_t indices[lanes];
  for (size_t i = 0; i < lanes; ++i) indices[i] = static_cast<uint8_t>(first + (i % period + phase) % stride);
  return hn::LoadU(tag, indices);
}

// Returns how many bytes it did. Each vector is summed alone, so that the next waits only for the carry.
template <size_t Stride>
size_t sumVectors(const uint8_t* input, size_t size, uint8_t* output) {
  const Vector endOfBlock = repeating(Stride, 16 - Stride, 16);
  const Vector endOfVector = repeating(Stride, 16 - Stride, lanes);
  const Vector advance = repeating(Stride, 0, 16, lanes);
  Vector carry = hn::Zero(tag);
  size_t i = 0;
  HWY_UNROLL(2)
  for (; i + lanes <= size; i += lanes) {
    Vector sums = sumWithinBlocks<Stride>(hn::LoadU(tag, input + i));
    Vector lastBlock = sums;
    if constexpr (lanes == 32) {
      sums = hn::Add(sums, hn::ConcatLowerLower(tag, hn::TableLookupBytes(sums, endOfBlock), hn::Zero(tag)));
      lastBlock = hn::ConcatUpperUpper(tag, sums, sums);
    }
    hn::StoreU(hn::Add(sums, carry), tag, output + i);
    if constexpr (lanes % Stride != 0) carry = hn::TableLookupBytes(carry, advance);
    carry = hn::Add(carry, hn::TableLookupBytes(lastBlock, endOfVector));
  }
  return i;
}
#endif

template <size_t Stride>
void sum(const uint8_t* input, size_t size, uint8_t* output) {
  size_t i = std::min(Stride, size);
  std::copy_n(input, i, output);
#if HWY_TARGET != HWY_SCALAR
  i = std::max(i, sumVectors<Stride>(input, size, output));
#endif
  for (; i < size; ++i) output[i] = static_cast<uint8_t>(input[i] + output[i - Stride]);
}

void undelta(size_t stride, const uint8_t* input, size_t size, uint8_t* output) {
  static constexpr std::array sums{sum<1>, sum<2>, sum<3>, sum<4>, sum<5>, sum<6>, sum<7>, sum<8>};
  sums[stride - 1](input, size, output);
}

}  // namespace
}  // namespace packscope::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::filters {

HWY_EXPORT(delta);
HWY_EXPORT(undelta);

static size_t checked(size_t stride) {
  if (stride < 1 || stride > 8) throw std::invalid_argument("A delta's stride must be 1 to 8");
  return stride;
}

void delta(size_t stride, const uint8_t* input, size_t size, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(delta)(checked(stride), input, size, output);
}

void undelta(size_t stride, const uint8_t* input, size_t size, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(undelta)(checked(stride), input, size, output);
}

}  // namespace packscope::filters
#endif
