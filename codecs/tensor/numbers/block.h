// The body of a block of numbers. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/numbers/grid_search.h"
#include "codecs/tensor/numbers/interpolation.h"
#include "codecs/tensor/numbers/mask.h"
#include "codecs/tensor/numbers/residuals.h"
#include "codecs/tensor/numbers/value_table.h"

namespace packscope::tensor {

constexpr size_t mostNumbers = size_t{1} << 21;

enum class Mapping : uint8_t { Ordered, Table, Grid, InterpolatedGrid };

// The body's first byte.
struct NumbersHeader {
  Kind kind;
  Mapping mapping;
  bool isMasked;
  bool isConfined = false;   // Its grid has a floor or a ceiling.
  bool isClustered = false;  // Its interpolation's residuals.

  uint8_t byte() const {
    return static_cast<uint8_t>(kind) | static_cast<uint8_t>(mapping) << 2 | isMasked << 4 | isConfined << 5 |
           isClustered << 6;
  }
  static NumbersHeader of(size_t byte) {
    return {Kind(byte & 3), Mapping(byte >> 2 & 3), bool(byte & 16), bool(byte & 32), bool(byte & 64)};
  }
};

inline uint64_t foldSign(uint64_t value) { return value << 1 ^ -(value >> 63); }
inline uint64_t unfoldSign(uint64_t folded) { return folded >> 1 ^ -(folded & 1); }

// What both directions work in.
struct NumbersMemory {
  ResidualCoder residuals;
  ClusterCoder clusters;
  Mask mask;
  ValueTable table;
  Interpolator interpolator;
  Scratch integers[2], bodies[2], extra, points;
};

class NumbersEncoder {
 public:
  NumbersEncoder(NumbersMemory& memory, PlaneCoder& planes, const Tolerance& tolerance)
      : memory_(memory), planes_(planes), tolerance_(tolerance) {}

  // Picks a mask, a mapping and stages, and returns the bytes that it expects. `strides` ascend. What is
  // known to be smooth within its bound is only interpolated, if that goes well.
  size_t plan(Elements elements, std::span<const size_t> strides, bool isSmooth);
  // The body of the last plan, valid until the next.
  std::span<const uint8_t> finish();

 private:
  // All of a body but its last residuals.
  struct Draft {
    NumbersHeader header{};
    size_t slot = 0;  // Of its integers and its body.
    Integers residuals{};
    uint8_t* end = nullptr;
    uint64_t bits = UINT64_MAX;
    bool isFinished = false;
  };

  bool isInterpolatedWell(const Survey& survey);
  Elements withoutZeros(Elements all);
  void tryMasks(const Survey& survey, std::optional<NumbersHeader> only);
  bool mayInterpolate() const;
  void tryMappings(const Survey& survey, bool isMasked, std::optional<Mapping> only);
  Draft begin(NumbersHeader header, size_t count, size_t integerWidth);
  void tryOrdered(Elements elements, const Ordering& ordering, bool isMasked);
  void tryTable(Elements elements, const Ordering& ordering, size_t distinct, bool isMasked);
  void tryGrid(Elements elements, const Grid& grid, bool isMasked);
  void tryInterpolating(Elements elements, Grid grid, bool isMasked);
  void interpolate(Elements elements, const Grid& grid, bool isMasked, uint32_t pointOfMasked);
  Draft beginOnGrid(Elements elements, const Grid& grid, Mapping mapping, bool isMasked);
  uint8_t* putGrid(Elements elements, const Grid& grid, Integers points, uint8_t* output);
  void finish(Draft& draft);
  uint8_t* encodeAside(Integers integers, uint8_t* output);
  void predictAndWeigh(Draft draft, bool isMasked);

  NumbersMemory& memory_;
  PlaneCoder& planes_;
  Tolerance tolerance_;
  size_t count_ = 0;
  std::span<const size_t> strides_;
  std::vector<Stage> stages_;
  Draft best_;

  NumbersHeader habit_{};
  uint64_t habitCost_ = 0;  // Of an element.
  int reusesLeft_ = 0;
};

void decodeNumbers(NumbersMemory& memory, PlaneCoder& planes, Reader& reader, size_t width, size_t count,
                   uint8_t* output);

}  // namespace packscope::tensor
