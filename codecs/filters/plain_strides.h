// The shape of numbers that do not say it. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/filters/plain_numbers.h"

namespace packscope::filters {

// After how many numbers comes a neighbour, ascending from 1.
struct PlainStrides {
  std::vector<size_t> all{1};
  size_t channels = 0;  // The second, if the numbers before it are not neighbours. Otherwise 0.

  // The stride after that, or 0.
  size_t row() const { return all.size() > (channels ? 2U : 1U) ? all[channels ? 2 : 1] : 0; }
};

// Channels and rows are those of the first `nearBytes`. Planes may be longer.
PlainStrides findStrides(PlainNumbers numbers, std::span<const uint8_t> bytes, size_t nearBytes);

// Whether that row is no mere period of a tone, which helps to predict but is less alike than the next
// sample.
bool isTrueRow(PlainNumbers numbers, std::span<const uint8_t> bytes, const PlainStrides& strides);

// Whether some of those channels change by far more bits than others. There are at least 128 of each.
bool areUnlike(PlainNumbers numbers, std::span<const uint8_t> bytes, size_t channels);

// Whether other bytes have those channels or rows too. Much quicker.
bool haveStrides(PlainNumbers numbers, std::span<const uint8_t> bytes, const PlainStrides& strides);

}  // namespace packscope::filters
