// What bytes hold that do not say so. SPDX-License-Identifier: MIT
#pragma once

#include <span>

#include "codecs/filters/narrowing.h"

namespace packscope::filters {

struct PlainLayout {
  NumberType number{};  // Untyped if the bytes are not numbers of one type.
  bool isBigEndian = false;
  // Fields that differ from each other and come again in this order, such as channels. 0 if there are none.
  uint32_t recordBytes = 0;
  uint32_t rowBytes = 0;  // From a value to its neighbour in the next row, or 0.
  // Before the first number or record. The part of a header that looks like them may pass for them.
  uint64_t headerBytes = 0;

  // After so many bytes, the same field or the same byte of a number comes again. 1 if nothing was found.
  size_t strideBytes() const { return recordBytes ? recordBytes : number.bytes(); }
  bool operator==(const PlainLayout&) const = default;
};

constexpr size_t leastBytesForLayout = 2048;
constexpr size_t longestFoundRecord = 1024;
constexpr size_t longestFoundRow = 16384;

// It looks at a few windows of the bytes, so its time has a bound, and gives the same on every processor.
// `bytes` may be the start of a file of `fileBytes`, whose last record is taken to be whole.
PlainLayout findLayout(std::span<const uint8_t> bytes, uint64_t fileBytes);
inline PlainLayout findLayout(std::span<const uint8_t> bytes) { return findLayout(bytes, bytes.size()); }

}  // namespace packscope::filters
