// Restores a block of numbers. SPDX-License-Identifier: MIT
#include <utility>

#include "codecs/tensor/numbers/block.h"
#include "codecs/tensor/numbers/floats.h"

namespace packscope::tensor {
namespace {

Ordering readOrdering(Reader& reader, size_t width) {
  Ordering ordering;
  ordering.shift = reader.varint(8 * width - 1);
  ordering.low = reader.varint((uint64_t{1} << ordering.shift) - 1);
  ordering.centre = unfoldSign(reader.varint(UINT64_MAX));
  ordering.factor = reader.varint(INT64_MAX) * 2 + 1;
  return ordering;
}

class NumbersDecoder {
 public:
  NumbersDecoder(NumbersMemory& memory, PlaneCoder& planes, Reader& reader)
      : memory_(memory), planes_(planes), reader_(reader) {}

  void decode(NumbersHeader header, size_t width, size_t count, uint8_t* output) {
    const NumberType type{header.kind, width};
    Mask* const mask = header.isMasked ? &memory_.mask : nullptr;
    const auto readValues = [&](size_t integerWidth) {
      return read(memory_.integers[0], count, integerWidth, mask);
    };
    if (header.mapping == Mapping::Ordered) {
      const Ordering ordering = readOrdering(reader_, width);
      unorder(readValues(type.integerWidth()), ordering, type, output);
    } else if (header.mapping == Mapping::Table) {
      const Ordering ordering = readOrdering(reader_, width);
      const size_t size = reader_.varint(count);
      check(size > 0);
      const size_t placeOfZero = reader_.varint(size - 1);
      uint8_t* const table = memory_.integers[1].reserve(size * width);
      unorder(read(memory_.extra, size, type.integerWidth()), ordering, type, table);
      lookUp(readValues(4), placeOfZero, {table, size, type}, output);
    } else {
      decodeOnGrid(header, type, count, mask, output);
    }
  }

 private:
  void decodeOnGrid(NumbersHeader header, NumberType type, size_t count, Mask* mask, uint8_t* output) {
    const bool isInterpolated = header.mapping == Mapping::InterpolatedGrid;
    Grid grid;
    for (std::optional<int64_t>* rank : {&grid.floor, &grid.ceiling}) {
      if (const uint64_t number = header.isConfined ? reader_.varint(UINT64_MAX) : 0)
        *rank = unfoldSign(number - 1);
    }
    const size_t all = mask ? mask->count() : count;
    if (isInterpolated) memory_.interpolator.read(reader_, all);
    grid.offset = reader_.get<double>();
    grid.step = reader_.get<double>();
    const uint64_t rest = reader_.varint(uint64_t{UINT32_MAX} << 3 | 7);
    grid.divides = rest & 1;
    grid.isWide = rest & 2;
    grid.centre = static_cast<int32_t>(unfoldSign(rest >> 3));
    check(type.isFloat() && type.width > 1 && !(grid.isWide && (isInterpolated || type.width < 8)));
    const Integers corrections = rest & 4 ? read(memory_.extra, count, type.integerWidth()) : Integers();

    Integers points = header.isClustered ? Integers::in(memory_.integers[0], all, 4)
                                         : read(memory_.integers[0], isInterpolated ? all : count,
                                                grid.integerWidth(), isInterpolated ? nullptr : mask);
    if (header.isClustered) memory_.clusters.decode(reader_, memory_.interpolator.bands(), points);
    if (isInterpolated) {
      const Integers restored = Integers::in(memory_.points, all, 4);
      memory_.interpolator.decode(points, restored);
      points.count = count;
      mask ? mask->gatherUp(restored, points) : void(points = restored);
    }
    const DefaultArithmetic arithmetic;
    unsnap(points, grid, corrections, type, output);
  }

  Integers read(Scratch& scratch, size_t count, size_t width, Mask* mask = nullptr) {
    Stage stages[mostStages];
    size_t left = reader_.varint(mostStages), near = 0;
    for (size_t i = 0; i < left; ++i) {
      const size_t packed = reader_.varint(mostNumbers << 2);
      stages[i] = {packed >> 2, bool(packed & 1), bool(packed & 2)};
      if (stages[i].stride >= shortestFarStride) continue;
      check(stages[i].stride > 0 && !(packed & 3));
      near = i + 1;
    }
    const Integers integers = Integers::in(scratch, count, width);
    memory_.residuals.decode(planes_, reader_, integers);
    if (mask && near < left) mask->undoInPlace(integers, {stages + near, stages + std::exchange(left, near)});
    while (left) undoStage(stages[--left], integers);
    return integers;
  }

  NumbersMemory& memory_;
  PlaneCoder& planes_;
  Reader& reader_;
};

}  // namespace

void decodeNumbers(NumbersMemory& memory, PlaneCoder& planes, Reader& reader, size_t width, size_t count,
                   uint8_t* output) {
  check(count > 0 && count <= mostNumbers);
  const NumbersHeader header = NumbersHeader::of(reader.varint(127));
  check(!header.isClustered || header.mapping == Mapping::InterpolatedGrid);
  NumbersDecoder decoder(memory, planes, reader);
  if (!header.isMasked) return decoder.decode(header, width, count, output);
  const size_t kept = memory.mask.read(planes, reader, count, width);
  decoder.decode(header, width, kept, memory.mask.keptElements());
  memory.mask.putBack(output);
}

}  // namespace packscope::tensor
