// Which floats an error bound may touch, and the check that it touched no more. SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <optional>
#include <type_traits>

#include "codecs/filters/floats.h"

namespace packscope::filters {

// A float's place among all of its type. Both zeros have the same, and NaN lies beyond the infinities.
template <class Bits>
std::make_signed_t<Bits> rankOf(Bits bits) {
  const auto magnitude = static_cast<std::make_signed_t<Bits>>(bits & Bits(-1) >> 1);
  return bits == static_cast<Bits>(magnitude) ? magnitude : -magnitude;
}

template <class Bits>
Bits floatOfRank(int64_t rank) {
  return static_cast<Bits>(rank < 0 ? -rank | ~(Bits(-1) >> 1) : rank);
}

// packscope_limits as ranks, which loops can compare many at a time. By default nothing may move.
struct RankLimits {
  int64_t low = 1;
  int64_t high = 0;
  std::array<int64_t, PACKSCOPE_MOST_MISSING> missing{};

  RankLimits() = default;
  RankLimits(uint32_t element, const packscope_limits& limits);

  bool hasMissing() const { return std::ranges::min(missing) <= high; }

  // Whether a value may move from there, or to there.
  template <class Bits>
  bool allows(Bits bits) const {
    using Rank = std::make_signed_t<Bits>;
    const Rank rank = rankOf(bits);
    bool isAllowed = (rank >= static_cast<Rank>(low)) & (rank <= static_cast<Rank>(high));
    for (const int64_t marker : missing) isAllowed &= rank != static_cast<Rank>(marker);
    return isAllowed;
  }
};

struct Movement {
  double furthest = 0;
  double squares = 0;  // The sum of (error ÷ unit)² over the values that may move.
  uint64_t values = 0;
  std::optional<size_t> broken{};  // The first element that did what it must not.
};

// Holds whole floats against their originals. The shape has an array, with a bound and limits.
Movement compareFloats(const packscope_shape& shape, const uint8_t* original, const uint8_t* restored,
                       size_t size, double unit = 1);

}  // namespace packscope::filters
