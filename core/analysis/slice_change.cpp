#include "core/analysis/slice_change.h"

#include <cmath>
#include <cstring>
#include <map>

namespace packscope {
namespace {

uint64_t offsetOfItem(const Dataset& dataset, size_t item) {
  uint64_t offset = 0;
  for (const DatasetItem& earlier : std::span(dataset.items).first(item)) offset += earlier.measuredBytes;
  return offset;
}

uint64_t indexWithAxesReversed(uint64_t index, const Dimensions& size) {
  const Dimensions position = positionAt(index, size);
  return indexAt({position.rbegin(), position.rend()}, {size.rbegin(), size.rend()});
}

// How an item's grid is cut into slices.
struct Tiling {
  explicit Tiling(const DatasetItem& item) : grid(item.grid()), tile(grid.size(), 1) {
    constexpr uint64_t longestCurve = 512;
    if (const auto axes = Slice::axesOf(grid)) {
      std::tie(down, across) = item.isFortranOrder ? std::pair(axes->second, axes->first) : *axes;
      tile[*down] = tile[across] = Slice::longestSide;
    } else {
      across = std::ranges::max_element(grid) - grid.begin();
      tile[across] = longestCurve;
    }
    tiles = cellsAcross(grid, tile);
    if (item.measuredBytes == arrayBytes(item.grid(), item.gridUnitBytes()) && !item.isPadded) return;
    std::map<uint64_t, uint64_t> met;
    for (const Box& box : item.boxes)
      forEachCell(box, tile, [&](const Dimensions& position, const Box& part) {
        met[indexAt(position, tiles)] += part.count();
      });
    sampled.assign(met.begin(), met.end());
  }

  // From the middle on, since a volume's outer planes are often empty, the first that a sample has most of.
  uint64_t usual() const {
    if (sampled.empty()) return count() / 2;
    return std::ranges::max_element(sampled.begin() + std::ssize(sampled) / 2, sampled.end(), {},
                                    [](const auto& met) { return met.second; }) -
           sampled.begin();
  }

  uint64_t count() const { return sampled.empty() ? arrayBytes(tiles, 1) : sampled.size(); }

  Box boxOf(uint64_t number) const {
    Box box{positionAt(sampled.empty() ? number : sampled[number].first, tiles), tile};
    for (size_t i = 0; i < tile.size(); ++i) box.start[i] *= tile[i];
    return overlapOf(box, Box::whole(grid)).value();
  }

  Dimensions grid;
  Dimensions tile;
  Dimensions tiles;
  std::optional<size_t> down;
  size_t across = 0;
  std::vector<std::pair<uint64_t, uint64_t>>
      sampled;  // The tiles that a sample meets, and its elements in each.
};

}  // namespace

std::vector<size_t> SliceChange::largestArraysOf(const Dataset& dataset, size_t most) {
  std::vector<size_t> arrays;
  uint64_t message = 0;
  for (size_t i = 0; dataset.hasBytes() && i < dataset.items.size(); message += dataset.items[i++].messages) {
    const DatasetItem& item = dataset.items[i];
    if (item.messages && isFloat(dataset.messages[message].shape.element) &&
        item.meaning.role == Meaning::Role::Values && item.elementBytes == bytesOfType(item.type))
      arrays.push_back(i);
  }
  std::ranges::stable_sort(arrays, std::greater(), [&](size_t i) { return dataset.items[i].bytes; });
  arrays.resize(std::min(arrays.size(), most));
  return arrays;
}

SliceChange::SliceChange(RowKey key, size_t index, std::optional<uint64_t> number, const SliceChange* earlier,
                         const Restore& restore)
    : row(std::move(key)), item(index) {
  const DatasetItem& array = row.dataset->items.at(item);
  bound = row.bound.forItem(array);
  if (earlier && earlier->row == row && earlier->item == item) page_ = earlier->page_;
  const Tiling tiling(array);
  count = tiling.count();
  const uint64_t chosen = number.value_or(tiling.usual()) % count;
  const Box box = tiling.boxOf(chosen);
  before.itemIndex = array.index;
  before.locate(row.dataset->contents.get(), array, box, tiling.down, tiling.across);
  before.number = chosen;
  after = before;

  // With all bits set, any float is a NaN.
  std::vector<uint8_t> was(box.count() * array.elementBytes, 0xFF);
  std::vector<uint8_t> is = was;
  read(box, restore, was, is);
  // Markers and outliers would take up the whole scale of colours.
  Item marked = array;
  std::tie(marked.meaning.lowestValid, marked.meaning.highestValid) =
      std::tie(array.spread.limits.low, array.spread.limits.high);
  before.takeValues(marked, was);
  after.takeValues(marked, is);
  compare();
}

void SliceChange::read(const Box& box, const Restore& restore, std::span<uint8_t> was,
                       std::span<uint8_t> is) {
  const DatasetItem& array = row.dataset->items[item];
  const uint64_t offset = offsetOfItem(*row.dataset, item);
  const auto copy = [&](uint64_t from, uint64_t to, uint64_t bytes) {
    for (const uint64_t end = from + bytes; from < end;) {
      if (const uint64_t start = from - from % mostAskedFor; !page_ || page_->start != start) {
        std::vector<uint8_t> original(std::min(mostAskedFor, array.measuredBytes - start));
        row.dataset->read(offset + start, original);
        std::vector<uint8_t> restored = restore(offset + start, original.size());
        page_ = std::make_shared<const Page>(Page{start, std::move(original), std::move(restored)});
      }
      const uint64_t part = std::min(end, page_->start + mostAskedFor) - from;
      std::memcpy(&was[to], &page_->before[from - page_->start], part);
      std::memcpy(&is[to], &page_->after[from - page_->start], part);
      from += part;
      to += part;
    }
  };

  const Dimensions grid = array.grid();
  const uint64_t unit = array.elementBytes;
  uint64_t passed = 0;
  uint64_t found = 0;
  for (const Box& measured : array.boxes.empty() ? std::vector{Box::whole(grid)} : array.boxes) {
    if (!overlapOf(measured, box)) {
      passed += measured.count();
      continue;
    }
    forEachCell(measured, array.cell.empty() ? grid : array.cell,
                [&](const Dimensions& /*position*/, const Box& held) {
                  const Box cell{held.start, array.isPadded ? array.cell : held.size};
                  if (const std::optional<Box> part = overlapOf(held, box)) {
                    forEachRun(*part, cell, box, [&](uint64_t from, uint64_t to, uint64_t run) {
                      if (!array.isPadded || !array.isFortranOrder)
                        return copy((passed + from) * unit, to * unit, run * unit);
                      for (uint64_t i = 0; i < run; ++i)
                        copy((passed + indexWithAxesReversed(from + i, cell.size)) * unit, (to + i) * unit,
                             unit);
                    });
                    found += part->count();
                  }
                  passed += cell.count();
                });
  }
  hasUnmeasured = found < box.count();
}

void SliceChange::compare() {
  least = HUGE_VAL;
  most = -HUGE_VAL;
  for (size_t i = 0; i < before.values.size(); ++i) {
    if (!std::isfinite(difference.emplace_back(after.values[i] - before.values[i]))) continue;
    largestDifference = std::max(largestDifference, std::abs(difference.back()));
    least = std::min({least, before.values[i], after.values[i]});
    most = std::max({most, before.values[i], after.values[i]});
  }
  if (least > most) least = most = 0;
}

}  // namespace packscope
