#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

// The geometry of arrays whose last dimension changes fastest.
namespace packscope {

using Dimensions = std::vector<uint64_t>;

constexpr size_t mostDimensions = 64;

// Throws an Error if there are too many dimensions, or if it overflows.
uint64_t arrayBytes(const Dimensions& dimensions, uint64_t elementBytes);

// "17x96x192"
std::string shapeText(const Dimensions& dimensions, std::string_view separator = "x");

// A part of an array.
struct Box {
  Dimensions start;
  Dimensions size;

  static Box whole(const Dimensions& dimensions) { return {Dimensions(dimensions.size()), dimensions}; }
  uint64_t count() const { return arrayBytes(size, 1); }
  Box movedBy(const Dimensions& offset) const;

  bool operator==(const Box&) const = default;
};

std::optional<Box> overlapOf(const Box& one, const Box& other);

uint64_t indexAt(const Dimensions& position, const Dimensions& dimensions);
Dimensions positionAt(uint64_t index, const Dimensions& dimensions);

// The elements from `first` on, in order, as at most two boxes for each dimension.
std::vector<Box> boxesOf(const Dimensions& dimensions, uint64_t first, uint64_t count);

// How many cells of that shape it takes to cover the array, along each dimension.
Dimensions cellsAcross(const Dimensions& dimensions, const Dimensions& cell);

// The positions of the cells that meet `box`, and the part of an array that such cells cover.
Box cellsMeeting(const Box& box, const Dimensions& cell);
Box boxOfCells(Box cells, const Dimensions& dimensions, const Dimensions& cell);

// Visits the cells that meet `box` in order, with the cell's position among cells and the part of `box` in
// it.
void forEachCell(const Box& box, const Dimensions& cell,
                 const std::function<void(const Dimensions& position, const Box& part)>& visit);

// Visits the stretches of `part` that lie unbroken in both boxes, with the index of their start in each.
void forEachRun(const Box& part, const Box& from, const Box& to,
                const std::function<void(uint64_t fromIndex, uint64_t toIndex, uint64_t count)>& visit);

// `source` holds the box `from`, and `target` the box `to`. Both contain `part`.
void copyPart(const Box& part, const Box& from, std::span<const uint8_t> source, const Box& to,
              std::span<uint8_t> target);

// As many cells as fit into `mostElements`, joined along the last dimensions first. At least one.
Dimensions joinedCells(const Dimensions& dimensions, Dimensions cell, uint64_t mostElements);

}  // namespace packscope
