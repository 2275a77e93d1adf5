// The part of findLayout that tells the type of numbers. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/filters/narrowing.h"

namespace packscope::filters {

struct PlainNumbers {
  size_t period = 1;  // 1, 2, 4 or 8: after so many bytes comes one that varies as much.
  NumberType type{};  // Of that width, or untyped.
  bool isBigEndian = false;
  size_t offset = 0;  // Of the first whole one.

  // Zero, NaN, or of a size that measurements have, from `least` on.
  bool isPlausibleFloat(const uint8_t* number, double least) const;
};

// From the windows at `starts`, which are multiples of 8, as is their size.
PlainNumbers findNumbers(std::span<const uint8_t> bytes, std::span<const size_t> starts, size_t windowBytes,
                         uint64_t fileBytes);

}  // namespace packscope::filters
