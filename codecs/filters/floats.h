// The four kinds of floats, as bits. SPDX-License-Identifier: MIT
#pragma once

#include <packscope/codec.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace packscope::filters {

template <class Word, int MantissaBits>
struct FloatFormat {
  using Bits = Word;
  static constexpr size_t bytes = sizeof(Bits);
  static constexpr int mantissaBits = MantissaBits;
  static constexpr auto sign = static_cast<Bits>(Bits{1} << (8 * bytes - 1));
  static constexpr auto infinity = static_cast<Bits>((sign - 1) >> mantissaBits << mantissaBits);
  static constexpr int bias = static_cast<int>(infinity >> mantissaBits) / 2;

  static Bits at(const uint8_t* elements, size_t index = 0) {
    Bits bits;
    std::memcpy(&bits, elements + index * bytes, bytes);
    return bits;
  }

  static bool isFinite(Bits bits) { return (bits & infinity) != infinity; }
  static double valueOf(Bits bits) {
    if constexpr (bytes == 8) {
      return std::bit_cast<double>(bits);
    } else if constexpr (bytes == 4) {
      return std::bit_cast<float>(bits);
    } else {
      const uint64_t top = uint64_t{bits} >> 15 << 63 | (isFinite(bits) ? 0 : uint64_t{0x7FF} << 52);
      return std::bit_cast<double>(top | uint64_t{bits & 0x7FFFU} << (52 - mantissaBits)) * rebias;
    }
  }

  // Ties go to the even one.
  static Bits nearestTo(double value) {
    if constexpr (bytes == 8) {
      return std::bit_cast<Bits>(value);
    } else if constexpr (bytes == 4) {
      return std::bit_cast<Bits>(static_cast<float>(value));
    } else {
      if (std::isnan(value)) return infinity | 1U << (mantissaBits - 1);
      constexpr int dropped = 52 - mantissaBits;
      const auto wide = std::bit_cast<uint64_t>(std::abs(value) / rebias);
      const uint64_t size = (wide + (uint64_t{1} << (dropped - 1)) - 1 + (wide >> dropped & 1)) >> dropped;
      return static_cast<Bits>(std::min<uint64_t>(size, infinity) | (std::signbit(value) ? sign : 0));
    }
  }

 private:
  // Between a value and the double that has the same exponent field.
  static constexpr double rebias = std::bit_cast<double>(static_cast<uint64_t>(2046 - bias) << 52);
};

using Float16 = FloatFormat<uint16_t, 10>;
using Bfloat16 = FloatFormat<uint16_t, 7>;
using Float32 = FloatFormat<uint32_t, 23>;
using Float64 = FloatFormat<uint64_t, 52>;

// Calls `visit` with the format of `element`, which is a float.
auto withFormatOf(uint32_t element, auto visit) {
  switch (element) {
    case PACKSCOPE_FLOAT16: return visit(Float16());
    case PACKSCOPE_BFLOAT16: return visit(Bfloat16());
    case PACKSCOPE_FLOAT32: return visit(Float32());
    default: return visit(Float64());
  }
}

inline double floatAt(uint32_t element, const uint8_t* bytes) {
  return withFormatOf(element, [&]<class Format>(Format) { return Format::valueOf(Format::at(bytes)); });
}

}  // namespace packscope::filters
