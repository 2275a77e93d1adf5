// How far numbers are from those some way on, in the bits that their differences take.
// SPDX-License-Identifier: MIT
#pragma once

#include "codecs/filters/plain_numbers.h"

namespace packscope::filters {

constexpr int32_t distanceBit = 16;

// The 32 bits of each number that tell most of how it changes. The width is not 3.
void readLeadingBits(PlainNumbers numbers, const uint8_t* bytes, size_t count, uint32_t* values);

// A place among values. Differences below its floor all count alike, or two that are equal by chance would
// outweigh many that are near.
struct Probe {
  size_t place;
  float floor;
};
constexpr size_t probesAtOnce = 8;

// Adds to sums[k] the distance of each probe's value from the one k after it, for each k below `count`.
void addDistances(const uint32_t* values, const Probe (&probes)[probesAtOnce], size_t count, int32_t* sums);

constexpr size_t groupNumbers = 16;

// For the group of numbers at each probe, the distances from those `lag` on: both of the values, and of their
// steps to the one `near` after them.
void measureGroups(PlainNumbers numbers, const uint8_t* bytes, std::span<const Probe> probes, size_t near,
                   size_t lag, int32_t* distances);

}  // namespace packscope::filters
