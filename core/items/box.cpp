#include "core/items/box.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "core/base/error.h"

namespace packscope {
namespace {

// Counts through `range` in its first `dimensions`, and says whether there was a next position.
bool advance(Dimensions& position, const Box& range, size_t dimensions) {
  while (dimensions-- > 0) {
    if (++position[dimensions] < range.start[dimensions] + range.size[dimensions]) return true;
    position[dimensions] = range.start[dimensions];
  }
  return false;
}

uint64_t indexWithin(const Dimensions& position, const Box& box) {
  uint64_t index = 0;
  for (size_t i = 0; i < position.size(); ++i) index = index * box.size[i] + position[i] - box.start[i];
  return index;
}

// Runs that follow each other at even steps in two boxes.
struct LineOfRuns {
  uint64_t fromIndex = 0;
  uint64_t toIndex = 0;
  uint64_t fromStep = 1;
  uint64_t toStep = 1;
  uint64_t runLength = 1;
  uint64_t runs = 1;
};

template <class Visit>
void forEachLineOfRuns(const Box& part, const Box& from, const Box& to, Visit visit) {
  LineOfRuns line;
  size_t outer = part.size.size();
  while (outer > 0) {
    line.runLength *= part.size[--outer];
    line.fromStep *= from.size[outer];
    line.toStep *= to.size[outer];
    if (part.size[outer] != from.size[outer] || part.size[outer] != to.size[outer]) break;
  }
  if (outer > 0) line.runs = part.size[--outer];
  Dimensions position = part.start;
  do {
    line.fromIndex = indexWithin(position, from);
    line.toIndex = indexWithin(position, to);
    visit(line);
  } while (advance(position, part, outer));
}

}  // namespace

uint64_t arrayBytes(const Dimensions& dimensions, uint64_t elementBytes) {
  if (dimensions.size() > mostDimensions)
    throw Error("its shape has more than the limit of {} dimensions", mostDimensions);
  if (std::ranges::count(dimensions, 0) > 0) return 0;
  uint64_t bytes = elementBytes;
  for (const uint64_t dimension : dimensions) {
    if (__builtin_mul_overflow(bytes, dimension, &bytes)) throw Error("its size overflows 64 bits");
  }
  return bytes;
}

std::string shapeText(const Dimensions& dimensions, std::string_view separator) {
  return fmt::format("{}", fmt::join(dimensions, separator));
}

Box Box::movedBy(const Dimensions& offset) const {
  Box moved = *this;
  for (size_t i = 0; i < offset.size(); ++i) moved.start[i] += offset[i];
  return moved;
}

std::optional<Box> overlapOf(const Box& one, const Box& other) {
  Box both = one;
  for (size_t i = 0; i < one.start.size(); ++i) {
    both.start[i] = std::max(one.start[i], other.start[i]);
    const uint64_t end = std::min(one.start[i] + one.size[i], other.start[i] + other.size[i]);
    if (end <= both.start[i]) return std::nullopt;
    both.size[i] = end - both.start[i];
  }
  return both;
}

uint64_t indexAt(const Dimensions& position, const Dimensions& dimensions) {
  return indexWithin(position, Box::whole(dimensions));
}

Dimensions positionAt(uint64_t index, const Dimensions& dimensions) {
  Dimensions position(dimensions.size());
  for (size_t i = dimensions.size(); i-- > 0; index /= dimensions[i]) position[i] = index % dimensions[i];
  return position;
}

std::vector<Box> boxesOf(const Dimensions& dimensions, uint64_t first, uint64_t count) {
  std::vector<Box> boxes;
  while (count > 0) {
    Box& box = boxes.emplace_back(Box{positionAt(first, dimensions), Dimensions(dimensions.size(), 1)});
    uint64_t taken = 1;
    for (size_t i = dimensions.size(); i-- > 0;) {
      box.size[i] = std::min(dimensions[i] - box.start[i], count / taken);
      taken *= box.size[i];
      if (box.size[i] < dimensions[i]) break;
    }
    first += taken;
    count -= taken;
  }
  return boxes;
}

Dimensions cellsAcross(const Dimensions& dimensions, const Dimensions& cell) {
  Dimensions counts;
  for (size_t i = 0; i < cell.size(); ++i)
    counts.push_back(dimensions[i] / cell[i] + (dimensions[i] % cell[i] > 0));
  return counts;
}

Box cellsMeeting(const Box& box, const Dimensions& cell) {
  Box cells = box;
  for (size_t i = 0; i < cell.size(); ++i) {
    cells.start[i] = box.start[i] / cell[i];
    cells.size[i] = (box.start[i] + box.size[i] - 1) / cell[i] + 1 - cells.start[i];
  }
  return cells;
}

Box boxOfCells(Box cells, const Dimensions& dimensions, const Dimensions& cell) {
  for (size_t i = 0; i < cell.size(); ++i) {
    cells.start[i] *= cell[i];
    cells.size[i] = std::min(cells.size[i] * cell[i], dimensions[i] - cells.start[i]);
  }
  return cells;
}

void forEachCell(const Box& box, const Dimensions& cell,
                 const std::function<void(const Dimensions&, const Box&)>& visit) {
  const Box cells = cellsMeeting(box, cell);
  Dimensions position = cells.start;
  Box part = box;
  do {
    for (size_t i = 0; i < cell.size(); ++i) {
      part.start[i] = std::max(box.start[i], position[i] * cell[i]);
      part.size[i] = std::min(box.start[i] + box.size[i] - part.start[i], cell[i] - part.start[i] % cell[i]);
    }
    visit(position, part);
  } while (advance(position, cells, cell.size()));
}

void forEachRun(const Box& part, const Box& from, const Box& to,
                const std::function<void(uint64_t, uint64_t, uint64_t)>& visit) {
  forEachLineOfRuns(part, from, to, [&](const LineOfRuns& line) {
    for (uint64_t i = 0; i < line.runs; ++i)
      visit(line.fromIndex + i * line.fromStep, line.toIndex + i * line.toStep, line.runLength);
  });
}

void copyPart(const Box& part, const Box& from, std::span<const uint8_t> source, const Box& to,
              std::span<uint8_t> target) {
  const uint64_t unit = target.size() / to.count();
  forEachLineOfRuns(part, from, to, [&](const LineOfRuns line) {
    const auto copy = [=](auto bytes) {
      const uint8_t* first = &source[line.fromIndex * unit];
      uint8_t* place = &target[line.toIndex * unit];
      for (uint64_t i = 0; i < line.runs; ++i)
        std::memcpy(place + i * line.toStep * unit, first + i * line.fromStep * unit, bytes);
    };
    // One channel of a picture has a run for each pixel, where a call would cost ten times the copy.
    switch (line.runLength * unit) {
      case 1: return copy(std::integral_constant<size_t, 1>());
      case 2: return copy(std::integral_constant<size_t, 2>());
      case 4: return copy(std::integral_constant<size_t, 4>());
      default: return copy(line.runLength * unit);
    }
  });
}

Dimensions joinedCells(const Dimensions& dimensions, Dimensions cell, uint64_t mostElements) {
  for (size_t i = 0; i < cell.size(); ++i) cell[i] = std::min(cell[i], dimensions[i]);
  for (size_t i = cell.size(); i-- > 0;) {
    cell[i] = std::min(dimensions[i], cell[i] * std::max<uint64_t>(mostElements / arrayBytes(cell, 1), 1));
    if (cell[i] < dimensions[i]) break;
  }
  return cell;
}

}  // namespace packscope
