// Byte planes and bit planes. SPDX-License-Identifier: MIT
#include <algorithm>
#include <array>
#include <stdexcept>

#include "codecs/filters/filters.h"
#include "codecs/filters/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/filters/shuffle.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace packscope::filters::HWY_NAMESPACE {
namespace {

// Bit planes are the byte planes of 8-byte elements whose bits are transposed.
enum class Unit { Byte, Bit };

// Exchanges bit j of byte k with bit k of byte j.
HWY_INLINE void transposeBits(uint8_t* bytes) {
  uint64_t word = 0;
  HWY_UNROLL(8)
  for (size_t k = 0; k < 8; ++k) word |= uint64_t{bytes[k]} << (8 * k);
  const auto exchange = [&word](int distance, uint64_t mask) {
    const uint64_t difference = (word ^ (word >> distance)) & mask;
    word ^= difference ^ (difference << distance);
  };
  exchange(7, 0x00AA00AA00AA00AA);
  exchange(14, 0x0000CCCC0000CCCC);
  exchange(28, 0x00000000F0F0F0F0);
  HWY_UNROLL(8)
  for (size_t k = 0; k < 8; ++k) bytes[k] = static_cast<uint8_t>(word >> (8 * k));
}

#if HWY_TARGET != HWY_SCALAR
namespace hn = hwy::HWY_NAMESPACE;

// Bytes move cheaply only within a block of 16, so each block of a vector takes 16 elements of its own.
using Tag = hn::CappedTag<uint8_t, 32>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr size_t lanes = hn::MaxLanes(tag);
constexpr size_t cacheLine = 64;

template <size_t Width, class V>
HWY_INLINE void loadElements(const uint8_t* elements, V (&rows)[Width]) {
  const hn::DFromV<V> d;
  const hn::Half<decltype(d)> half;
  HWY_UNROLL(8)
  for (size_t k = 0; k < Width; ++k) {
    const uint8_t* block = elements + 16 * k;
    if constexpr (lanes == 16)
      rows[k] = hn::LoadU(d, block);
    else
      rows[k] = hn::Combine(d, hn::LoadU(half, block + 16 * Width), hn::LoadU(half, block));
  }
}

template <size_t Width>
HWY_INLINE void storeElements(const Vector (&rows)[Width], uint8_t* elements) {
  if constexpr (lanes == 16) {
    HWY_UNROLL(8)
    for (size_t k = 0; k < Width; ++k) hn::StoreU(rows[k], tag, elements + 16 * k);
  } else {
    HWY_UNROLL(4)
    for (size_t k = 0; k < Width; k += 2)
      hn::StoreU(hn::ConcatLowerLower(tag, rows[k + 1], rows[k]), tag, elements + 16 * k);
    HWY_UNROLL(4)
    for (size_t k = 0; k < Width; k += 2)
      hn::StoreU(hn::ConcatUpperUpper(tag, rows[k + 1], rows[k]), tag, elements + 16 * (Width + k));
  }
}

// Within each block: the first lane of every row, then the second lane of every row, and so on.
template <class Lane, size_t Width>
HWY_INLINE void interleave(Vector (&rows)[Width]) {
  const hn::Repartition<Lane, Tag> d;
  HWY_UNROLL(3)
  for (size_t round = 1; round < Width; round *= 2) {
    Vector mixed[Width];
    HWY_UNROLL(4)
    for (size_t k = 0; k < Width / 2; ++k) {
      const auto first = hn::BitCast(d, rows[k]);
      const auto second = hn::BitCast(d, rows[k + Width / 2]);
      mixed[2 * k] = hn::BitCast(tag, hn::InterleaveLower(d, first, second));
      mixed[2 * k + 1] = hn::BitCast(tag, hn::InterleaveUpper(d, first, second));
    }
    HWY_UNROLL(8)
    for (size_t k = 0; k < Width; ++k) rows[k] = mixed[k];
  }
}

template <int Distance>
HWY_INLINE void exchangeBits(Vector (&rows)[8], uint8_t mask) {
  const hn::Repartition<uint16_t, Tag> d;
  HWY_UNROLL(8)
  for (size_t k = 0; k < 8; ++k) {
    if (k & Distance) continue;
    const Vector high = hn::BitCast(tag, hn::ShiftRight<Distance>(hn::BitCast(d, rows[k])));
    const Vector difference = hn::And(hn::Xor(high, rows[k + Distance]), hn::Set(tag, mask));
    rows[k + Distance] = hn::Xor(rows[k + Distance], difference);
    rows[k] = hn::Xor(rows[k], hn::BitCast(tag, hn::ShiftLeft<Distance>(hn::BitCast(d, difference))));
  }
}

HWY_INLINE void transposeBits(Vector (&rows)[8]) {
  exchangeBits<1>(rows, 0x55);
  exchangeBits<2>(rows, 0x33);
  exchangeBits<4>(rows, 0x0F);
}

template <size_t Width>
constexpr std::array<uint8_t, 16> planeOrder() {
  std::array<uint8_t, 16> order{};
  for (size_t i = 0; i < 16; ++i) order[i % Width * (16 / Width) + i / Width] = static_cast<uint8_t>(i);
  return order;
}

template <size_t Width, Unit unit>
HWY_INLINE void splitVectors(const uint8_t* elements, Vector (&rows)[Width]) {
  alignas(16) static constexpr auto order = planeOrder<Width>();
  loadElements(elements, rows);
  HWY_UNROLL(8)
  for (Vector& row : rows) row = hn::TableLookupBytes(row, hn::LoadDup128(tag, order.data()));
  interleave<hwy::UnsignedFromSize<16 / Width>>(rows);
  if constexpr (unit == Unit::Bit) transposeBits(rows);
}
#endif

// Spreads `count` elements over planes that start `pitch` bytes apart.
template <size_t Width, Unit unit = Unit::Byte>
void split(const uint8_t* elements, size_t count, uint8_t* planes, size_t pitch) {
  size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  // A line of one plane at a time: planes a power of two apart evict each other from the cache.
  for (; i + cacheLine <= count; i += cacheLine) {
    Vector rows[cacheLine / lanes][Width];
    HWY_UNROLL(4)
    for (size_t part = 0; part < cacheLine / lanes; ++part)
      splitVectors<Width, unit>(elements + (i + part * lanes) * Width, rows[part]);
    HWY_UNROLL(8)
    for (size_t k = 0; k < Width; ++k) {
      HWY_UNROLL(4)
      for (size_t part = 0; part < cacheLine / lanes; ++part)
        hn::StoreU(rows[part][k], tag, planes + k * pitch + i + part * lanes);
    }
  }
#endif
  for (; i < count; ++i) {
    uint8_t element[Width];
    std::copy_n(elements + i * Width, Width, element);
    if constexpr (unit == Unit::Bit) transposeBits(element);
    HWY_UNROLL(8)
    for (size_t k = 0; k < Width; ++k) planes[k * pitch + i] = element[k];
  }
}

template <size_t Width, Unit unit = Unit::Byte>
void join(const uint8_t* planes, size_t pitch, size_t count, uint8_t* elements) {
  size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; i + lanes <= count; i += lanes) {
    Vector rows[Width];
    HWY_UNROLL(8)
    for (size_t k = 0; k < Width; ++k) rows[k] = hn::LoadU(tag, planes + k * pitch + i);
    if constexpr (unit == Unit::Bit) transposeBits(rows);
    interleave<uint8_t>(rows);
    storeElements(rows, elements + i * Width);
  }
#endif
  for (; i < count; ++i) {
    uint8_t element[Width];
    HWY_UNROLL(8)
    for (size_t k = 0; k < Width; ++k) element[k] = planes[k * pitch + i];
    if constexpr (unit == Unit::Bit) transposeBits(element);
    std::copy_n(element, Width, elements + i * Width);
  }
}

void copyRemainder(size_t multiple, const uint8_t* input, size_t size, uint8_t* output) {
  const size_t done = size - size % multiple;
  std::copy(input + done, input + size, output + done);
}

void splitBytes(size_t width, const uint8_t* elements, size_t count, uint8_t* planes, size_t pitch) {
  if (width == 1) return void(std::copy_n(elements, count, planes));
  (width == 2 ? split<2> : width == 4 ? split<4> : split<8>)(elements, count, planes, pitch);
}

void joinBytes(size_t width, const uint8_t* planes, size_t pitch, size_t count, uint8_t* elements) {
  if (width == 1) return void(std::copy_n(planes, count, elements));
  (width == 2 ? join<2> : width == 4 ? join<4> : join<8>)(planes, pitch, count, elements);
}

void shuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  splitBytes(width, input, size / width, output, size / width);
  copyRemainder(width, input, size, output);
}

void unshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  joinBytes(width, input, size / width, size / width, output);
  copyRemainder(width, input, size, output);
}

// Eight elements give one byte to each bit plane. They pass through byte planes that stay in the cache.
constexpr size_t tileGroups = 512;
constexpr size_t tilePitch = 8 * tileGroups + 64;

void bitshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  alignas(64) uint8_t tile[8 * tilePitch];
  const size_t groupBytes = 8 * width;
  const size_t groups = size / groupBytes;
  for (size_t first = 0; first < groups; first += tileGroups) {
    const size_t count = std::min(tileGroups, groups - first);
    splitBytes(width, input + first * groupBytes, 8 * count, tile, tilePitch);
    for (size_t k = 0; k < width; ++k)
      split<8, Unit::Bit>(tile + k * tilePitch, count, output + 8 * k * groups + first, groups);
  }
  copyRemainder(groupBytes, input, size, output);
}

void unbitshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  alignas(64) uint8_t tile[8 * tilePitch];
  const size_t groupBytes = 8 * width;
  const size_t groups = size / groupBytes;
  for (size_t first = 0; first < groups; first += tileGroups) {
    const size_t count = std::min(tileGroups, groups - first);
    for (size_t k = 0; k < width; ++k)
      join<8, Unit::Bit>(input + 8 * k * groups + first, groups, count, tile + k * tilePitch);
    joinBytes(width, tile, tilePitch, 8 * count, output + first * groupBytes);
  }
  copyRemainder(groupBytes, input, size, output);
}

}  // namespace
}  // namespace packscope::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace packscope::filters {

HWY_EXPORT(shuffle);
HWY_EXPORT(unshuffle);
HWY_EXPORT(bitshuffle);
HWY_EXPORT(unbitshuffle);

static size_t checked(size_t width) {
  if (width != 1 && width != 2 && width != 4 && width != 8)
    throw std::invalid_argument("A shuffle's width must be 1, 2, 4 or 8");
  return width;
}

void shuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(shuffle)(checked(width), input, size, output);
}

void unshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(unshuffle)(checked(width), input, size, output);
}

void bitshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(bitshuffle)(checked(width), input, size, output);
}

void unbitshuffle(size_t width, const uint8_t* input, size_t size, uint8_t* output) {
  HWY_DYNAMIC_DISPATCH(unbitshuffle)(checked(width), input, size, output);
}

}  // namespace packscope::filters
#endif
