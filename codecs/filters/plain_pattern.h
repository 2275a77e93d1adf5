// The layout of a few bytes, and how to tell whether others have it. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>

#include "codecs/filters/likeness.h"
#include "codecs/filters/plain_layout.h"

namespace packscope::filters {

// Places count from the start of all the bytes.
class Pattern {
 public:
  static constexpr size_t windowBytes = likenessBlock;

  // There are at least leastBytesForLayout between the two.
  static std::optional<Pattern> of(std::span<const uint8_t> all, size_t from, size_t to);

  // Whether the window there has it, or only one value. That reads up to reach() bytes.
  bool holdsAt(size_t place) const;
  size_t reach() const { return 2 * std::max(windowBytes, stride_) + 2 * stride_ + 32; }
  // The whole numbers or records between two places.
  PlainStretch between(size_t begin, size_t end) const;

  bool areLongFloats() const { return stretch_.numbers.isFloat && stretch_.numbers.width >= 4; }
  size_t stride() const { return stride_; }
  // Whether both are the same numbers, in the same places.
  bool isLike(const Pattern& other) const;

 private:
  Pattern(std::span<const uint8_t> all, size_t origin) : all_(all), origin_(origin) {}

  size_t wholeFrom(size_t place, size_t unit) const {
    return place + (origin_ % unit + unit - place % unit) % unit;
  }

  bool takeLines(std::span<const uint8_t> bytes);
  bool takeFloats(const Lines& lines, std::span<const size_t> windows);
  bool takeIntegers(std::span<const uint8_t> bytes, const Lines& lines, size_t stride);
  // `overHalves` is how much more alike bytes are a whole float apart than half a one.
  bool hasFloats(const uint8_t* window, int32_t overHalves) const;
  bool hasSameCalmBytes(const uint8_t* window) const;

  std::span<const uint8_t> all_;
  size_t origin_;  // Of some number or record.
  size_t stride_ = 1;
  bool isLines_ = false;  // Of text.
  PlainStretch stretch_;
  std::vector<int32_t> calm_;  // The likeness of each byte of a record to the next record's, less their mean.
};

}  // namespace packscope::filters
