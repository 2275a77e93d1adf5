// Counting and estimating. SPDX-License-Identifier: MIT
#include "codecs/tensor/statistics.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/tensor/statistics.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::tensor::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Within 0.01 bit. A float's bits are a logarithm that is linear between powers of two.
template <class D>
HWY_INLINE hn::Vec<D> log2Cost(D d, hn::Vec<D> value) {
  const auto linear = hn::ShiftRight<15>(hn::BitCast(d, hn::ConvertTo(hn::Rebind<float, D>(), value)));
  const auto fraction = linear & hn::Set(d, 255);
  const auto bulge = fraction * (hn::Set(d, 256) - fraction) * hn::Set(d, 89) + hn::Set(d, 32768);
  return linear - hn::Set(d, 127 * bit) + hn::ShiftRight<16>(bulge);
}

uint32_t costOf(const Histogram& counts) {
  constexpr int32_t hiddenByEachValue = bit * 72 / 100;  // Miller and Madow's correction.
  constexpr int32_t hiddenBySingles = bit * 9 / 8;       // What that leaves, for flat bytes.
  const hn::CappedTag<int32_t, 16> d;
  auto totals = hn::Zero(d), saved = hn::Zero(d);
  for (size_t i = 0; i < 256; i += hn::Lanes(d)) {
    const auto count = hn::LoadU(d, reinterpret_cast<const int32_t*>(counts.data()) + i);
    totals += count;
    saved += count * log2Cost(d, count) -
             hn::IfThenZeroElse(count == hn::Zero(d), hn::Set(d, hiddenByEachValue)) -
             hn::IfThenElseZero(count == hn::Set(d, 1), hn::Set(d, hiddenBySingles));
  }
  const auto total = hn::SumOfLanes(d, totals);
  return hn::GetLane(total * log2Cost(d, total) - hn::SumOfLanes(d, saved));
}

void countMissing(const uint8_t* bytes, size_t size, Histogram& counts) {
  size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::CappedTag<uint8_t, 32> d;
  const size_t lanes = hn::Lanes(d);
  if (size >= lanes) {
    // A set of 256 bits: the top bit and the low nibble pick a byte, and the other three a bit.
    alignas(16) uint8_t seen[2][16] = {};
    alignas(16) static constexpr uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128,
                                                     1, 2, 4, 8, 16, 32, 64, 128};
    const auto note = [&](size_t value) { seen[value >> 7][value & 15] |= bits[value >> 4]; };
    for (size_t value = 0; value < 256; ++value) {
      if (counts[value]) note(value);
    }
    for (; done + lanes <= size; done += lanes) {
      const auto values = hn::LoadU(d, bytes + done);
      const auto index = values & hn::Set(d, 0x8F);
      const auto row = hn::TableLookupBytesOr0(hn::LoadDup128(d, seen[0]), index) |
                       hn::TableLookupBytesOr0(hn::LoadDup128(d, seen[1]), index ^ hn::Set(d, 0x80));
      const auto column = hn::TableLookupBytes(hn::LoadDup128(d, bits), hn::ShiftRight<4>(values));
      const auto missing = (row & column) == hn::Zero(d);
      if (HWY_LIKELY(hn::AllFalse(d, missing))) continue;
      const uint8_t value = bytes[done + hn::FindFirstTrue(d, missing)];
      counts[value] = 1;
      note(value);
      done -= lanes;  // The same vector may hold another.
    }
  }
#endif
  for (; done < size; ++done) counts[bytes[done]] += !counts[bytes[done]];
}

uint32_t distanceBetween(const uint8_t* a, const uint8_t* b, size_t size) {
  const hn::CappedTag<uint8_t, 64> d;
  const hn::Repartition<uint64_t, decltype(d)> wide;
  auto sums = hn::Zero(wide);
  for (size_t i = 0; i < size; i += hn::Lanes(d)) {
    const auto difference = hn::LoadU(d, a + i) - hn::LoadU(d, b + i);
    const auto magnitude = hn::Min(difference, hn::Zero(d) - difference);
    const auto small = hn::ShiftLeft<3>(hn::Min(magnitude, hn::Set(d, 4)));
    sums += hn::SumsOf8(small + hn::Min(magnitude, hn::Set(d, 48)));
  }
  return hn::GetLane(hn::SumOfLanes(wide, sums));
}

}  // namespace packscope::tensor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::tensor {

HWY_EXPORT(costOf);
HWY_EXPORT(countMissing);
HWY_EXPORT(distanceBetween);

uint32_t costOf(const Histogram& counts) { return HWY_DYNAMIC_DISPATCH(costOf)(counts); }

void countMissing(const uint8_t* bytes, size_t size, Histogram& counts) {
  HWY_DYNAMIC_DISPATCH(countMissing)(bytes, size, counts);
}

uint32_t distanceBetween(const uint8_t* a, const uint8_t* b, size_t size) {
  return HWY_DYNAMIC_DISPATCH(distanceBetween)(a, b, size);
}

void EarlierCounts::pool(Histogram& sample) {
  const uint32_t sampled = std::accumulate(sample.begin(), sample.end(), 0u);
  // Pearson's test: by chance alone, each kind of byte adds about one.
  uint64_t misfit = 0, kinds = 0;
  for (size_t i = 0; total && i < 256; ++i) {
    const int64_t gap = (int64_t{sample[i]} * total - int64_t{counts[i]} * sampled) / 16;
    misfit += gap * gap / std::max(sample[i] + counts[i], 1u);
    kinds += sample[i] + counts[i] > 0;
  }
  areAlike = total && misfit < kinds * total * sampled * 3 / 2 / 256;
  const int ageing = total > 100'000;  // A code's counts have 18 bits.
  for (size_t i = 0; i < 256; ++i) counts[i] = sample[i] += areAlike ? counts[i] >> ageing : 0;
  total = std::accumulate(sample.begin(), sample.end(), 0u);
  // A code for a byte that this block lacks would lengthen the others.
  for (uint32_t& count : sample) count = count > total >> 14 ? count : 0;
}

size_t countSample(const uint8_t* bytes, size_t size, size_t wanted, Histogram& counts) {
  constexpr size_t piece = 32;
  Histogram partial[4] = {};  // So that a run of one value does not wait for its own count.
  const auto countPiece = [&](const uint8_t* from) {
#pragma GCC unroll 32
    for (size_t i = 0; i < piece; ++i) ++partial[i % 4][from[i]];
  };
  const size_t pieces = std::min(wanted, size) / piece;
  size_t counted = pieces * piece;
  if (wanted < size) {
    const size_t step = size / pieces;
    for (size_t i = 0; i < pieces; ++i) countPiece(bytes + i * step + scatter(i, step - piece));
  } else {
    for (size_t i = 0; i < pieces; ++i) countPiece(bytes + i * piece);
    for (; counted < size; ++counted) ++counts[bytes[counted]];
  }
  for (size_t i = 0; i < 256; ++i) counts[i] += partial[0][i] + partial[1][i] + partial[2][i] + partial[3][i];
  return counted;
}

}  // namespace packscope::tensor
#endif
