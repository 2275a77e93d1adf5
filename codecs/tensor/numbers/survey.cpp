// Samples elements, and finds what they share. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/survey.h"

#include <numeric>

#include "codecs/tensor/numbers/floats.h"
#include "codecs/tensor/numbers/radix_sort.h"
#include "codecs/tensor/statistics.h"

namespace packscope::tensor {
namespace {

uint64_t signBit(NumberType type) { return uint64_t{1} << (8 * type.width - 1); }

}  // namespace

Survey::Survey(Elements elements)
    : elements(elements),
      sampled(std::min(elements.count, std::clamp<size_t>(elements.count / 32, 64, mostSampled))) {
  uint64_t varying = 0, spare[mostSampled];
  withElement(elements.type.width, [&](auto zero) {
    const uint64_t step = (uint64_t{elements.count} << 16) / sampled;
    for (size_t i = 0; i < sampled; ++i) {
      const size_t place = (i * step >> 16) + scatter(i, (step >> 16) - 1);
      keys[i] = keyOf(load<decltype(zero)>(elements.bytes + place * sizeof zero));
      varying |= keys[i] ^ keys[0];
    }
  });
  radixSort<8>(keys, spare, sampled, varying, [](uint64_t key) { return key; });
  median = keys[sampled / 2];
  for (size_t i = 0; i < sampled; ++i) {
    if (!i || keys[i] != keys[distinct - 1]) counts[distinct++] = 0;
    keys[distinct - 1] = keys[i];
    ++counts[distinct - 1];
  }
}

uint64_t Survey::keyOf(uint64_t bits) const {
  const uint64_t sign = signBit(elements.type);
  if (elements.type.kind == Kind::Unsigned) return bits;
  return bits ^ sign ^ (elements.type.isFloat() && (bits & sign) ? sign - 1 : 0);
}

uint64_t Survey::bitsOf(uint64_t key) const {
  const uint64_t sign = signBit(elements.type);
  if (elements.type.kind == Kind::Unsigned) return key;
  return key ^ sign ^ (elements.type.isFloat() && !(key & sign) ? sign - 1 : 0);
}

std::optional<Survey::Filler> Survey::findFiller(const Tolerance& tolerance) const {
  const NumberType type = elements.type;
  std::optional<Filler> found;
  size_t most = 0;
  for (size_t i = 0; i < distinct; ++i) {
    // A value at either end that is common is a fill value that was not declared, or where a sensor clips.
    const bool isAtAnEnd = i == 0 || i + 1 == distinct;
    const bool isCommon =
        counts[i] > 2 && counts[i] * (isAtAnEnd ? 64u : 12u) >= sampled && counts[i] * distinct > 4 * sampled;
    const uint64_t bits = bitsOf(keys[i]);
    if (!isCommon && !isAtAnEnd && bits != tolerance.fill) continue;
    const bool isNoValue =
        !type.isFloat() ? bits == tolerance.fill : withFloat(type, [&]<class Format>(Format) {
          return !Format::isFinite(bits) || tolerance.isMarker(static_cast<typename Format::Bits>(bits));
        });
    const size_t weight = counts[i] * (isNoValue ? 8 : isCommon);
    if (weight <= most) continue;
    most = weight;
    // Its distance from the next value, against the range of the middle half.
    const uint64_t gap = std::min(i ? keys[i] - keys[i - 1] : UINT64_MAX,
                                  i + 1 < distinct ? keys[i + 1] - keys[i] : UINT64_MAX);
    // Zero is far from other floats in their order, but not on a grid.
    const bool isOnGrid = bits == 0 && tolerance.bound > 0;
    found = {bits,
             isNoValue || (!isOnGrid && distinct > 32 && gap > keys[distinct * 3 / 4] - keys[distinct / 4])};
  }
  return found;
}

Ordering Survey::findOrdering() const {
  uint64_t varying = 0;
  for (size_t i = 0; i < distinct; ++i) varying |= bitsOf(keys[i]) ^ bitsOf(keys[0]);
  if (!(varying & 1)) varying = varyingBits(elements);
  Ordering ordering;
  ordering.shift = std::countr_zero(varying | signBit(elements.type));
  ordering.low = bitsOf(median) & ((uint64_t{1} << ordering.shift) - 1);
  const uint64_t value = elements.type.kind == Kind::Unsigned ? median : median - signBit(elements.type);
  ordering.centre = (elements.type.width == 4 ? int32_t(value) : int64_t(value)) >> ordering.shift;

  if (!elements.type.isFloat() && distinct > 16) {
    uint64_t factor = 0;
    for (size_t i = 1; i < distinct && factor != 1; ++i)
      factor = std::gcd(factor, (keys[i] - keys[i - 1]) >> ordering.shift);
    ordering.factor = factor >> std::countr_zero(factor);
  }
  return ordering;
}

size_t Survey::leastDistinct() const {
  const size_t once = std::count(counts, counts + distinct, 1),
               twice = std::count(counts, counts + distinct, 2);
  return distinct + (twice < 4 ? once : once * once / (2 * twice));
}

int32_t Survey::gapCost() const {
  int32_t sum = 0;
  for (size_t i = 1; i < distinct; ++i) sum += roughLog2(static_cast<double>(keys[i] - keys[i - 1]));
  return sum / static_cast<int32_t>(std::max<size_t>(distinct, 2) - 1);
}

}  // namespace packscope::tensor
