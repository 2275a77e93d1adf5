// Turns elements into integers that lie near zero, and back. SPDX-License-Identifier: MIT
#pragma once

#include <optional>

#include "codecs/filters/limits.h"
#include "codecs/tensor/numbers/integers.h"

namespace packscope::tensor {

// Keeps the elements' order, and leaves out what they all share.
struct Ordering {
  unsigned shift = 0;   // So many low bits are the same in every element.
  uint64_t low = 0;     // Those bits.
  uint64_t centre = 0;  // What becomes zero, after the shift.
  uint64_t factor = 1;  // Odd, so that dividing by it can be undone whether it goes evenly or not.
};

// The bits in which some element differs from the first.
uint64_t varyingBits(Elements elements);
void order(Elements elements, const Ordering& ordering, Integers integers);
void unorder(Integers integers, const Ordering& ordering, NumberType type, uint8_t* elements);

// Floats near evenly spaced points. Integer k stands for offset + (k + centre) * step.
struct Grid {
  double offset = 0;
  double step = 1;
  bool divides = false;  // By `step`, as decimals were made.
  int32_t centre = 0;
  bool isWide = false;  // Its integers have 8 bytes. Only for doubles.
  // A point beyond one of these ranks stands for the float of that rank.
  std::optional<int64_t> floor{}, ceiling{};

  size_t integerWidth() const { return isWide ? 8 : 4; }
  double spacing() const { return divides ? 1 / step : step; }
};

// What may be lost.
struct Tolerance {
  double bound = 0;
  std::optional<uint64_t> fill{};
  filters::RankLimits limits{};
  bool isRewritable = false;  // Then a value's point depends on nothing but the value and the bound.

  template <class Bits>
  bool isMarker(Bits bits) const {
    return bits == fill || (bound > 0 && !limits.allows(bits));
  }
};

// Gives the grid a floor and a ceiling where its points could pass the limits, or make the first negative
// value.
void confine(Elements elements, const Tolerance& tolerance, Grid& grid);

// The nearest points. An outlier, or one that is too far for the integers' width, gives zero.
void snap(Elements elements, const Grid& grid, const Tolerance& tolerance, Integers integers);

// A correction is how many floats lie between an element and its point; 0 where the point is near enough.
// Returns whether there are any, and only then are they written.
bool findCorrections(Elements elements, const Grid& grid, const Tolerance& tolerance, Integers integers,
                     Integers corrections);
// `corrections` may have none.
void unsnap(Integers integers, const Grid& grid, Integers corrections, NumberType type, uint8_t* elements);

}  // namespace packscope::tensor
