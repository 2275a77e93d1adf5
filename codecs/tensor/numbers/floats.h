// The four kinds of float, as bits and as doubles. SPDX-License-Identifier: MIT
#pragma once

#include <cfenv>
#include <cmath>
#include <type_traits>

#include "codecs/tensor/numbers/integers.h"

namespace packscope::tensor {

// The order of floats as that of signed integers. It is its own inverse.
template <class Bits>
Bits ordered(Bits bits) {
  return bits ^ static_cast<Bits>(std::make_signed_t<Bits>(bits) >> (8 * sizeof(Bits) - 1)) >> 1;
}

template <class Unsigned, int MantissaBits>
struct FloatFormat {
  using Bits = Unsigned;
  static constexpr int mantissaBits = MantissaBits;
  static constexpr Bits magnitudeMask = Bits(-1) >> 1;
  static constexpr Bits infinity = magnitudeMask >> mantissaBits << mantissaBits;

  static bool isFinite(Bits bits) { return (bits & magnitudeMask) < infinity; }

  // Only for finite ones.
  static double valueOf(Bits bits) {
    if constexpr (sizeof(Bits) == 2) {
      return std::bit_cast<float>((bits & 0x8000u) << 16 | (bits & 0x7FFFu) << spareBits) * rebias;
    } else {
      return std::bit_cast<Native>(bits);
    }
  }
  static Bits nearest(double value) {
    if constexpr (sizeof(Bits) == 2) {
      const auto wide = std::bit_cast<uint32_t>(static_cast<float>(value / rebias));
      const uint32_t magnitude = ((wide & 0x7FFFFFFF) + (1u << spareBits) / 2) >> spareBits;
      return (wide >> 16 & 0x8000) | std::min<uint32_t>(magnitude, infinity);
    } else {
      return std::bit_cast<Bits>(static_cast<Native>(value));
    }
  }
  // Between a finite one and the next that is further from zero.
  static double spacingAt(Bits bits) {
    const Bits power = bits & infinity;
    return valueOf(power + 1) - valueOf(power);
  }

 private:
  using Native = std::conditional_t<sizeof(Bits) == 8, double, float>;
  static constexpr int spareBits = 23 - mantissaBits;
  static constexpr double rebias = mantissaBits == 10 ? 0x1p112 : 1;
};

template <class Work>
auto withFloat(NumberType type, Work work) {
  if (type.width == 8) return work(FloatFormat<uint64_t, 52>{});
  if (type.width == 4) return work(FloatFormat<uint32_t, 23>{});
  return type.kind == Kind::Float ? work(FloatFormat<uint16_t, 10>{}) : work(FloatFormat<uint16_t, 7>{});
}

// The caller may round otherwise, trap, or flush denormals to zero, which would change the values restored.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
};

}  // namespace packscope::tensor
