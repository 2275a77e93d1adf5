#include "core/analysis/slice.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/analysis/coordinates.h"
#include "core/reading/item_reader.h"

namespace packscope {
namespace {

// The array of which an item is a box, if it is one, and where a box of the item's grid lies in that.
std::pair<const FoundItem*, Box> inWholeArray(const FoundItem& item, const Box& box) {
  if (!item.crop || item.crop->grid != item.crop->of->grid()) return {&item, box};
  return inWholeArray(*item.crop->of, box.movedBy(item.crop->start));
}

// The elements that are read along one side of a plane, by the stored cell that each lies in.
struct SidePicks {
  struct Group {
    uint64_t firstPick;
    Dimensions indices;
  };

  SidePicks(const Box& plane, const Dimensions& cell, size_t dimension, uint64_t count) : count(count) {
    const double step = static_cast<double>(plane.size[dimension]) / static_cast<double>(count);
    for (uint64_t i = 0; i < count; ++i) {
      const uint64_t at =
          plane.start[dimension] + static_cast<uint64_t>((static_cast<double>(i) + 0.5) * step);
      if (groups.empty() || groups.back().indices[0] / cell[dimension] != at / cell[dimension])
        groups.push_back({i, {}});
      groups.back().indices.push_back(at);
    }
  }

  uint64_t count;
  std::vector<Group> groups;
};

// Reads a plane of a grid, whose sides are the dimensions `slow` and `fast`. Of a large one it takes evenly
// spread elements, and as many as can be had from a fixed number of bytes.
class PlaneReader {
 public:
  PlaneReader(const FoundItem& item, const Box& plane, size_t slow, size_t fast)
      : item_(item), plane_(plane), slow_(slow), fast_(fast) {
    constexpr uint64_t thinnedSide = 1024;
    constexpr uint64_t mostBytes = 96 * MiB;
    const bool isThinned = std::max(plane.size[slow], plane.size[fast]) > Slice::longestSide;
    const bool hasChunks = item.storedChunk.size() == grid_.size();
    const bool isDecoded = item.where == ListedItem::Where::Decoded;
    cell_ = hasChunks ? item.storedChunk
                      : joinedCells(grid_, Dimensions(grid_.size(), 1),
                                    (isDecoded ? pieceBytes : 16 * KiB) / item.elementBytes);
    const auto pick = [&](size_t side, uint64_t most) {
      return SidePicks(plane, cell_, side, std::min(plane.size[side], most));
    };
    for (const size_t side : {slow, fast}) sides.push_back(pick(side, isThinned ? thinnedSide : UINT64_MAX));
    // Without chunks, all that lies before a place is decoded anyway.
    const uint64_t mostCells = std::max<uint64_t>(mostBytes / arrayBytes(cell_, item.elementBytes), 4);
    while (isThinned && (hasChunks || !isDecoded) &&
           sides[0].groups.size() * sides[1].groups.size() > mostCells) {
      const bool isFast = sides[1].groups.size() > sides[0].groups.size();
      sides[isFast] = pick(isFast ? fast : slow, sides[isFast].groups.size() * 7 / 8);
    }
  }

  std::vector<uint8_t> read(ItemReader& reader) const {
    const uint64_t unit = item_.elementBytes;
    std::vector<uint8_t> picked(sides[0].count * sides[1].count * unit);
    std::vector<uint8_t> bytes;
    for (const SidePicks::Group& lines : sides[0].groups) {
      for (const SidePicks::Group& along : sides[1].groups) {
        const Box box = boxAround(lines.indices, along.indices);
        bytes.resize(box.count() * unit);
        reader.read(item_, box, bytes);
        for (size_t line = 0; line < lines.indices.size(); ++line) {
          const uint8_t* from = &bytes[(lines.indices[line] - box.start[slow_]) * box.size[fast_] * unit];
          uint8_t* to = &picked[((lines.firstPick + line) * sides[1].count + along.firstPick) * unit];
          for (const uint64_t index : along.indices) {
            std::memcpy(to, from + (index - box.start[fast_]) * unit, unit);
            to += unit;
          }
        }
      }
    }
    return picked;
  }

  std::vector<SidePicks> sides;

 private:
  Box boxAround(const Dimensions& lines, const Dimensions& along) const {
    Box box = plane_;
    for (const auto& [side, indices] : {std::pair{slow_, &lines}, {fast_, &along}}) {
      box.start[side] = indices->front();
      box.size[side] = indices->back() + 1 - indices->front();
    }
    return box;
  }

  const FoundItem& item_;
  Box plane_;
  size_t slow_;
  size_t fast_;
  Dimensions grid_ = item_.grid();
  Dimensions cell_;
};

std::string positionOf(const Box& box, const Dimensions& dimensions, const std::vector<SliceAxis>& axes,
                       const std::vector<size_t>& shown) {
  std::vector<std::string> indices;
  std::vector<std::string> places;
  for (size_t i = 0; i < dimensions.size(); ++i) {
    const bool isShown = std::ranges::count(shown, i) > 0;
    indices.push_back(!isShown ? std::to_string(box.start[i])
                      : box.size[i] == dimensions[i]
                          ? ":"
                          : fmt::format("{}:{}", box.start[i], box.start[i] + box.size[i]));
    if (!isShown && !axes[i].name.empty() && dimensions[i] > 1)
      places.push_back(placeAlong(axes[i], 0, box.start[i]));
  }
  const bool areNamed = std::ranges::all_of(
      axes, [&](const SliceAxis& axis) { return !axis.name.empty() || dimensions[axis.dimension] == 1; });
  return areNamed && !places.empty() ? fmt::format("{}", fmt::join(places, ", "))
                                     : fmt::format("[{}]", fmt::join(indices, ", "));
}

}  // namespace

std::optional<std::pair<size_t, size_t>> Slice::axesOf(const Dimensions& dimensions) {
  for (const uint64_t shortest : {5, 2}) {
    std::vector<size_t> axes;
    for (size_t i = 0; i < dimensions.size(); ++i) {
      if (dimensions[i] >= shortest) axes.push_back(i);
    }
    if (axes.size() >= 2) return std::pair(axes[axes.size() - 2], axes.back());
  }
  return std::nullopt;
}

uint64_t Slice::planesOf(const Item& item) {
  const auto axes = axesOf(item.dimensions);
  if (!axes || item.elementBytes == 0 || item.elementBytes != bytesOfType(item.type)) return 0;
  return arrayBytes(item.dimensions, 1) / item.dimensions[axes->first] / item.dimensions[axes->second];
}

Slice::Slice(const Contents& contents, size_t index, uint64_t plane, const ReaderLimits& limits)
    : itemIndex(index), number(plane) {
  const FoundItem& item = contents.items.at(index);
  const auto [rowSide, columnSide] = axesOf(item.dimensions).value();
  Dimensions others = item.dimensions;
  others[rowSide] = others[columnSide] = 1;
  Box all{positionAt(number, others), Dimensions(others.size(), 1)};
  for (const size_t side : {rowSide, columnSide}) all.size[side] = item.dimensions[side];
  const size_t down = item.onGrid(rowSide);
  const size_t across = item.onGrid(columnSide);
  locate(&contents, item, item.onGrid(all), down, across);

  const auto [array, within] = inWholeArray(item, item.onGrid(all));
  const PlaneReader picks(*array, within, std::min(down, across), std::max(down, across));
  height = picks.sides[item.isFortranOrder].count;
  width = picks.sides[!item.isFortranOrder].count;
  rows.step = static_cast<double>(all.size[rowSide]) / static_cast<double>(height);
  columns.step = static_cast<double>(all.size[columnSide]) / static_cast<double>(width);
  ItemReader reader(contents, limits);
  takeValues(item, picks.read(reader), item.packing);
}

void Slice::locate(const Contents* contents, const Item& item, const Box& onGrid, std::optional<size_t> down,
                   size_t across) {
  box = item.onGrid(onGrid);
  Box inFile = box;
  Dimensions dimensions = item.dimensions.size() == box.size.size() ? item.dimensions : item.grid();
  std::vector<SliceAxis> axes;
  for (size_t i = 0; i < dimensions.size(); ++i) axes.push_back({i});
  if (contents && dimensions == item.dimensions) {
    const auto [array, within] = inWholeArray(contents->items.at(itemIndex), onGrid);
    inFile = array->onGrid(within);
    dimensions = array->dimensions;
    axes = axesAlong(contents->uncropped(), *array, inFile);
  }
  columns = axes[item.onGrid(across)];
  left = inFile.start[columns.dimension];
  width = box.size[columns.dimension];
  height = 1;
  std::vector shown{columns.dimension};
  if (down) {
    rows = axes[shown.emplace_back(item.onGrid(*down))];
    top = inFile.start[rows.dimension];
    height = box.size[rows.dimension];
  }
  position = positionOf(inFile, dimensions, axes, shown);
  unit = item.meaning.unit;
}

void Slice::takeValues(const Item& item, std::span<const uint8_t> bytes, const Packing& packing) {
  std::vector<double> finite;
  values.reserve(height * width);
  for (uint64_t i = 0; i < height * width; ++i) {
    const uint64_t at = item.isFortranOrder ? i % width * height + i / width : i;
    if (std::isfinite(values.emplace_back(packing.unpacked(item.valueOf(&bytes[at * item.elementBytes])))))
      finite.push_back(values.back());
  }
  if (finite.empty()) return;
  for (const auto& [end, rank] :
       {std::pair{&low, finite.size() / 100}, {&high, finite.size() - 1 - finite.size() / 100}}) {
    std::nth_element(finite.begin(), finite.begin() + static_cast<ptrdiff_t>(rank), finite.end());
    *end = finite[rank];
  }
}

}  // namespace packscope
