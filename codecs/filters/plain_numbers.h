// The part of findStretches that tells the type of numbers. SPDX-License-Identifier: MIT
#pragma once

#include <bit>
#include <cstring>

#include "codecs/filters/narrowing.h"

namespace packscope::filters {

// How numbers lie in bytes.
struct PlainNumbers {
  uint8_t width = 1;  // 1, 2, 3, 4 or 8.
  bool isBigEndian = false;
  bool isFloat = false;
  bool isBrainFloat = false;
  bool isUnsigned = true;

  NumberType type() const;
  bool operator==(const PlainNumbers&) const = default;

  // In the top of 64 bits, where differences wrap as they should. It reads 8 bytes.
  uint64_t at(const uint8_t* number) const {
    uint64_t word;
    std::memcpy(&word, number, sizeof word);
    const unsigned spare = 64 - 8 * width;
    return isBigEndian ? __builtin_bswap64(word) >> spare << spare : word << spare;
  }
  // Whether that has the exponent of a measurement, as a float of 4 or 8 bytes.
  bool isPlausibleFloat(uint64_t bits) const {
    const uint64_t top = bits >> 56 & 127;
    return width == 4 ? top - 0x10 < 0x50 : top - 0x38 < 0x0D;
  }
};

// Adds up what the differences between numbers would take.
class DifferenceCost {
 public:
  static constexpr uint32_t bit = 16;

  void add(uint64_t difference) {
    const uint64_t folded = difference << 1 ^ -(difference >> 63);
    tops_ += difference ? std::bit_width(folded) + 1 : 0;
    changes_ += difference != 0;
    varying_ |= difference;
  }
  // Low bits that never change are nearly free. They would more likely be the top of another number.
  uint32_t total(size_t width, uint32_t bitsOfDoubt = 1) const {
    const uint32_t spare = 64 - 8 * width, steady = std::countr_zero(varying_) - spare;
    return (tops_ - changes_ * (spare + steady)) * bit + changes_ * std::min(2 * steady, bit) * bitsOfDoubt;
  }

 private:
  uint32_t tops_ = 0, changes_ = 0;
  uint64_t varying_ = 0;
};

// Short lines of bytes that are not all alike. Each starts at a multiple of 8, and has `reach` more behind
// it.
struct Lines {
  static constexpr size_t lineBytes = 64;

  Lines(std::span<const uint8_t> bytes, size_t most, size_t reach);

  const uint8_t* bytes;
  std::vector<size_t> starts;
};

struct RatedNumbers {
  PlainNumbers numbers{};
  size_t offset = 0;           // Of the first whole one.
  uint32_t cost = UINT32_MAX;  // Of a line.
};

// Of so many bytes of floats, from a whole one on. Zeros and repeated values, such as fill values, are left
// out.
struct FloatCount {
  void add(PlainNumbers numbers, const uint8_t* bytes, size_t size);

  uint32_t plausible() const { return byParity[0] + byParity[1]; }

  uint32_t all = 0;
  uint32_t byParity[2] = {};  // The plausible ones, in even and odd places.
};

// The floats of 4 or 8 bytes that are most like those `stride` bytes on.
std::optional<RatedNumbers> findFloats(const Lines& lines, size_t width, size_t stride);
// The integers or short floats that are most like those 1 or 2 bytes on.
RatedNumbers findIntegers(const Lines& lines, size_t stride);

// Tells integers with a sign from those without, and from short floats, by how often they have each top byte.
class TopBytes {
 public:
  void add(uint64_t bits) { counts_[bits >> 56] += bits != 0; }
  PlainNumbers refine(PlainNumbers integers) const;

 private:
  uint32_t counts_[256] = {};
};

}  // namespace packscope::filters
