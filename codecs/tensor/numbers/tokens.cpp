// Narrow residuals go by vectors, and their raw bits in pairs. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/tokens.h"

#include <utility>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/numbers/tokens.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr unsigned mostBitsAtOnce = 56;
constexpr size_t batch = 256;

template <class U>
HWY_INLINE U fold(U residual) {
  return residual << 1 ^ -(residual >> (8 * sizeof(U) - 1));
}

template <class U>
uint64_t foldedBits(const U* residuals, size_t count) {
  U all = 0;
  for (size_t i = 0; i < count; ++i) all |= fold(residuals[i]);
  return all;
}

Precisions precisionsFor(Integers residuals) {
  const unsigned length =
      std::bit_width(residuals.visit([&](auto* values) { return foldedBits(values, residuals.count); }));
  Precisions range{
      residuals.width == 4 ? std::max(length, mostBitsAtOnce / 2 + 2) - mostBitsAtOnce / 2 - 1 : 1,
      highestPrecision};
  while ((std::max(length, range.highest) + 1 - range.highest) << range.highest > 256) --range.highest;
  return range;
}

struct RawWriter {
  uint8_t* next;
  uint64_t bits = 0;
  uint64_t pending = 0;

  HWY_INLINE void append(uint64_t value, uint64_t length) {
    bits |= value << pending;
    pending += length;
    put(next, bits);
    next += pending / 8;
    bits >>= pending & 56;
    pending %= 8;
  }
  uint8_t* end() const { return next + (pending != 0); }
};

HWY_INLINE uint64_t bitsAt(const uint8_t* bytes, size_t position) {
  return load<uint64_t>(bytes + position / 8) >> position % 8;
}

HWY_INLINE uint64_t lowBits(uint64_t value, unsigned count) { return value & ~(~uint64_t{0} << count); }

template <bool KeepsBits, class U>
uint8_t* splitEach(const U* residuals, size_t count, unsigned precision, uint8_t* tokens, RawWriter writer) {
  for (size_t i = 0; i < count; ++i) {
    const uint64_t folded = fold(residuals[i]);
    const unsigned length = 63 ^ __builtin_clzll(folded >> precision | 1);
    tokens[i] = (length << precision) + (folded >> length);
    if constexpr (!KeepsBits) continue;
    if (HWY_LIKELY(length <= mostBitsAtOnce)) {
      writer.append(lowBits(folded, length), length);
    } else {
      writer.append(lowBits(folded, 32), 32);
      writer.append(lowBits(folded >> 32, length - 32), length - 32);
    }
  }
  return writer.end();
}

template <class U>
size_t joinEach(const uint8_t* tokens, size_t count, unsigned precision, const uint8_t* raw, size_t position,
                U* residuals) {
  constexpr unsigned longest = sizeof(U) == 4 ? mostBitsAtOnce / 2 : 62;
  for (size_t i = 0; i < count; ++i) {
    const unsigned length = std::min(rawBitsOf(tokens[i], precision), longest);
    uint64_t bits = bitsAt(raw, position);
    if (HWY_UNLIKELY(length > mostBitsAtOnce)) bits = lowBits(bits, 32) | bitsAt(raw, position + 32) << 32;
    const U folded = uint64_t{tokens[i] - (length << precision)} << length | lowBits(bits, length);
    residuals[i] = folded >> 1 ^ -(folded & 1);
    position += length;
  }
  return position;
}

template <bool KeepsBits>
uint8_t* split(const uint64_t* residuals, size_t count, unsigned precision, uint8_t* tokens, uint8_t* raw) {
  return splitEach<KeepsBits>(residuals, count, precision, tokens, {raw});
}

size_t join(const uint8_t* tokens, size_t count, unsigned precision, const uint8_t* raw, size_t position,
            uint64_t* residuals) {
  return joinEach(tokens, count, precision, raw, position, residuals);
}

#if HWY_TARGET == HWY_SCALAR

template <bool KeepsBits>
uint8_t* split(const uint32_t* residuals, size_t count, unsigned precision, uint8_t* tokens, uint8_t* raw) {
  return splitEach<KeepsBits>(residuals, count, precision, tokens, {raw});
}

size_t join(const uint8_t* tokens, size_t count, unsigned precision, const uint8_t* raw, size_t position,
            uint32_t* residuals) {
  return joinEach(tokens, count, precision, raw, position, residuals);
}

#else

using Narrow = hn::CappedTag<uint32_t, tokenGroup>;
using Signed = hn::RebindToSigned<Narrow>;
using Paired = hn::Repartition<uint64_t, Narrow>;
using Bytes = hn::Rebind<uint8_t, Narrow>;

HWY_INLINE hn::Vec<Paired> firstOfPairs(hn::Vec<Narrow> v) {
  return hn::BitCast(Paired(), v) & hn::Set(Paired(), UINT32_MAX);
}
HWY_INLINE hn::Vec<Paired> secondOfPairs(hn::Vec<Narrow> v) {
  return hn::ShiftRight<32>(hn::BitCast(Paired(), v));
}

template <bool KeepsBits>
uint8_t* split(const uint32_t* residuals, size_t count, unsigned precision, uint8_t* tokens, uint8_t* raw) {
  const Narrow d;
  RawWriter writer{raw};
  for (size_t start = 0; start < count; start += batch) {
    const size_t size = std::min(batch, count - start);
    alignas(64) uint64_t pairs[batch / 2], lengths[batch / 2];
    auto longest = hn::Zero(d);
    for (size_t i = 0; i < size; i += hn::Lanes(d)) {
      const auto residual = hn::BitCast(Signed(), hn::LoadU(d, residuals + start + i));
      const auto folded = hn::BitCast(d, hn::ShiftLeft<1>(residual) ^ hn::BroadcastSignBit(residual));
      // Without the bit after its highest, a number cannot round up to the next exponent.
      const auto high = hn::ShiftRightSame(folded, precision) | hn::Set(d, 1);
      const auto real = hn::ConvertTo(hn::Rebind<float, Narrow>(),
                                      hn::BitCast(Signed(), hn::AndNot(hn::ShiftRight<1>(high), high)));
      const auto length = hn::ShiftRight<23>(hn::BitCast(d, real)) - hn::Set(d, 127);
      const auto top = folded >> length;
      hn::StoreU(hn::U8FromU32(hn::ShiftLeftSame(length, precision) + top), Bytes(), tokens + start + i);
      if constexpr (!KeepsBits) continue;
      const auto low = folded - (top << length);
      const auto both = firstOfPairs(length) + secondOfPairs(length);
      hn::Store(firstOfPairs(low) | secondOfPairs(low) << firstOfPairs(length), Paired(), pairs + i / 2);
      hn::Store(both, Paired(), lengths + i / 2);
      longest = hn::Max(longest, hn::BitCast(d, both));
    }
    if (!KeepsBits || hn::AllTrue(d, longest == hn::Zero(d))) continue;
    const bool fourFit = hn::AllTrue(d, longest < hn::Set(d, mostBitsAtOnce / 2 + 1));
    for (size_t group = 0; group < size / 2; group += tokenGroup / 2) {
#pragma GCC unroll 4
      for (size_t i = group; i < group + tokenGroup / 2; i += 2) {
        if (fourFit) {
          writer.append(pairs[i] | pairs[i + 1] << lengths[i], lengths[i] + lengths[i + 1]);
        } else {
          writer.append(pairs[i], lengths[i]);
          writer.append(pairs[i + 1], lengths[i + 1]);
        }
      }
    }
  }
  return writer.end();
}

size_t join(const uint8_t* tokens, size_t count, unsigned precision, const uint8_t* raw, size_t position,
            uint32_t* residuals) {
  const Narrow d;
  alignas(64) uint32_t lengths[batch];
  alignas(64) uint64_t pairs[batch / 2];
  const auto one = hn::Set(d, 1);
  auto longest = hn::Zero(d);
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto size = hn::ShiftRightSame(hn::PromoteTo(d, hn::LoadU(Bytes(), tokens + i)), precision);
    const auto length = hn::Min(hn::Max(size, one) - one, hn::Set(d, mostBitsAtOnce / 2));
    hn::Store(length, d, lengths + i);
    hn::Store(firstOfPairs(length) + secondOfPairs(length), Paired(), pairs + i / 2);
    longest |= length;
  }
  if (!hn::AllTrue(d, longest == hn::Zero(d))) {
    for (size_t group = 0; group < count / 2; group += tokenGroup / 2) {
#pragma GCC unroll 8
      for (size_t i = 0; i < tokenGroup / 2; ++i)
        position += std::exchange(pairs[group + i], bitsAt(raw, position));
    }
  }
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto length = hn::Load(d, lengths + i);
    const auto pair = hn::Load(Paired(), pairs + i / 2);
    const auto bits =
        hn::OddEven(hn::BitCast(d, hn::ShiftLeft<32>(pair >> firstOfPairs(length))), hn::BitCast(d, pair));
    const auto top = hn::PromoteTo(d, hn::LoadU(Bytes(), tokens + i)) - hn::ShiftLeftSame(length, precision);
    const auto folded = top << length | (bits & ((one << length) - one));
    hn::StoreU(hn::ShiftRight<1>(folded) ^ (hn::Zero(d) - (folded & one)), d, residuals + i);
  }
  return position;
}

#endif

void findTokens(Integers residuals, unsigned precision, uint8_t* tokens) {
  residuals.visit([&](auto* values) { split<false>(values, residuals.count, precision, tokens, tokens); });
}

uint8_t* splitResiduals(Integers residuals, unsigned precision, uint8_t* tokens, uint8_t* rawBits) {
  return residuals.visit(
      [&](auto* values) { return split<true>(values, residuals.count, precision, tokens, rawBits); });
}

void joinResiduals(const uint8_t* tokens, unsigned precision, Reader rawBits, Integers residuals) {
  // No batch reads further than this, so the last ones read from a copy.
  const size_t reach = batch * residuals.width + 16;
  uint8_t padded[2 * (batch * sizeof(uint64_t) + 16)];
  size_t size = rawBits.left(), position = 0;
  const uint8_t* raw = rawBits.take(size);
  for (size_t start = 0; start < residuals.count; start += batch) {
    if (raw != padded && size - position / 8 < reach) {
      size -= position / 8;
      std::memset(putBytes(padded, raw + position / 8, size), 0, reach);
      raw = padded;
      position %= 8;
    }
    const Integers part = residuals.part(start, batch);
    position = part.visit(
        [&](auto* values) { return join(tokens + start, part.count, precision, raw, position, values); });
    check(position <= size * 8);
  }
  check((position + 7) / 8 == size);
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(precisionsFor);
HWY_EXPORT(findTokens);
HWY_EXPORT(splitResiduals);
HWY_EXPORT(joinResiduals);

Precisions precisionsFor(Integers residuals) { return HWY_DYNAMIC_DISPATCH(precisionsFor)(residuals); }

void findTokens(Integers residuals, unsigned precision, uint8_t* tokens) {
  HWY_DYNAMIC_DISPATCH(findTokens)(residuals, precision, tokens);
}

uint8_t* splitResiduals(Integers residuals, unsigned precision, uint8_t* tokens, uint8_t* rawBits) {
  return HWY_DYNAMIC_DISPATCH(splitResiduals)(residuals, precision, tokens, rawBits);
}

void joinResiduals(const uint8_t* tokens, unsigned precision, Reader rawBits, Integers residuals) {
  HWY_DYNAMIC_DISPATCH(joinResiduals)(tokens, precision, rawBits, residuals);
}

}  // namespace packscope::tensor
#endif
