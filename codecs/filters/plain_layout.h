// What bytes hold that do not say so. SPDX-License-Identifier: MIT
//
// The search looks at samples, and gives the same on every processor.
#pragma once

#include <span>

#include "codecs/filters/plain_fields.h"

namespace packscope::filters {

// Whole numbers of one type, or whole records.
struct PlainStretch {
  size_t begin = 0, end = 0;
  PlainNumbers numbers{};
  std::vector<PlainField> fields{};  // Of a record, if they are not all such numbers.

  size_t unitBytes() const;
};

constexpr size_t leastBytesForLayout = 2048;
constexpr size_t longestFoundRecord = 1024;

// In their order. Between them lies what has no layout, such as headers, text and noise.
std::vector<PlainStretch> findStretches(std::span<const uint8_t> bytes);

struct PlainLayout {
  NumberType number{};  // Untyped if the bytes are not numbers of one type.
  bool isBigEndian = false;
  // Fields that differ from each other and come again in this order, such as channels. 0 if there are none.
  uint32_t recordBytes = 0;
  uint32_t rowBytes = 0;  // From a value to its neighbour in the next row, or 0.

  // After so many bytes, the same field or the same byte of a number comes again. 1 if nothing was found.
  size_t strideBytes() const { return recordBytes ? recordBytes : number.bytes(); }
  bool operator==(const PlainLayout&) const = default;
};

// That of most of the bytes.
PlainLayout findLayout(std::span<const uint8_t> bytes);

}  // namespace packscope::filters
