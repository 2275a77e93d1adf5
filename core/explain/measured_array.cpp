#include "core/explain/measured_array.h"

#include <cmath>
#include <cstring>
#include <map>

namespace packscope {
namespace {

// Reads short runs through a buffer.
class RunReader {
 public:
  RunReader(const FilePlace& place, const std::string& name) : place_(place), name_(name) {}

  // Nothing from `limit` on is going to be wanted soon.
  void read(uint64_t offset, std::span<uint8_t> into, uint64_t limit) {
    if (into.size() >= 4 * KiB) return readAt(place_.file, place_.offset + offset, into, name_);
    if (offset < start_ || offset + into.size() > start_ + buffer_.size()) {
      buffer_.resize(std::min(64 * KiB, limit - offset));
      readAt(place_.file, place_.offset + (start_ = offset), buffer_, name_);
    }
    std::memcpy(into.data(), &buffer_[offset - start_], into.size());
  }

 private:
  const FilePlace& place_;
  const std::string& name_;
  uint64_t start_ = 0;
  std::vector<uint8_t> buffer_;
};

bool meet(const Box& one, const Box& other) {
  for (size_t i = 0; i < one.start.size(); ++i) {
    if (one.start[i] >= other.start[i] + other.size[i] || other.start[i] >= one.start[i] + one.size[i])
      return false;
  }
  return true;
}

uint64_t indexOfLast(const Box& part, const Box& whole) {
  uint64_t index = 0;
  for (size_t i = 0; i < part.size.size(); ++i)
    index = index * whole.size[i] + part.start[i] + part.size[i] - 1 - whole.start[i];
  return index;
}

// Where `part` starts, if the parts of a grid over `whole` lie one after the other.
uint64_t elementsBefore(const Box& part, const Box& whole) {
  uint64_t elements = 0;
  uint64_t outer = 1;
  uint64_t inner = whole.count();
  for (size_t i = 0; i < part.size.size(); outer *= part.size[i++])
    elements += outer * (part.start[i] - whole.start[i]) * (inner /= whole.size[i]);
  return elements;
}

std::vector<uint8_t> transposed(std::span<const uint8_t> columns, uint64_t width, uint64_t elementBytes) {
  std::vector<uint8_t> rows(columns.size());
  const uint64_t count = columns.size() / elementBytes;
  for (uint64_t i = 0; i < count; ++i)
    std::memcpy(&rows[i * elementBytes], &columns[(i % width * (count / width) + i / width) * elementBytes],
                elementBytes);
  return rows;
}

// Zarr has a fill value for every array, and 0 is then mostly data. Far from all other values it is not.
bool countsZero(const DatasetItem& item) {
  const filters::Spread& spread = item.spread;
  const long double margin = spread.range() / 100;
  return std::ranges::count(item.meaning.missing, 0.0) == 0 && spread.least <= margin &&
         spread.most >= -margin && item.meaning.lowestValid <= 0 && item.meaning.highestValid >= 0;
}

// A plain file of floats has no shape, and its sample no places. So it is a row of what is measured.
DatasetItem asArray(DatasetItem item) {
  if (item.elementBytes) return item;
  item.elementBytes = bytesOfType(item.type);
  item.dimensions = {item.measuredBytes / item.elementBytes};
  return item;
}

}  // namespace

std::vector<ArrayPlace> largestArraysOf(const Dataset& dataset, size_t most) {
  std::vector<ArrayPlace> arrays;
  for (ArrayPlace place; dataset.hasBytes() && place.item < dataset.items.size(); ++place.item) {
    const DatasetItem& item = dataset.items[place.item];
    if (item.messages && isFloat(dataset.messages[place.message].shape.element) && item.spread.range() > 0 &&
        item.meaning.role == Meaning::Role::Values && item.whyNotFloats.empty() &&
        (item.elementBytes == bytesOfType(item.type) || (item.elementBytes == 0 && item.dimensions.empty())))
      arrays.push_back(place);
    place.message += item.messages;
    place.offset += item.measuredBytes;
  }
  std::ranges::stable_sort(arrays, std::greater(),
                           [&](const ArrayPlace& place) { return dataset.items[place.item].bytes; });
  arrays.resize(std::min(arrays.size(), most));
  return arrays;
}

MeasuredArray::MeasuredArray(DatasetPtr whole, ArrayPlace at)
    : dataset(std::move(whole)),
      place(at),
      item(asArray(dataset->items.at(place.item))),
      original_(dataset->open()),
      limits_(elementOfType(item.type), item.spread.limits),
      isZeroAValue_(countsZero(item)),
      grid_(item.grid()),
      tile_(grid_.size(), 1) {
  original_.offset += place.offset;
  constexpr uint64_t longestCurve = 512;
  if (const auto axes = Slice::axesOf(grid_)) {
    std::tie(down_, across_) = item.isFortranOrder ? std::pair(axes->second, axes->first) : *axes;
    tile_[*down_] = tile_[across_] = Slice::longestSide;
  } else {
    across_ = std::ranges::max_element(grid_) - grid_.begin();
    tile_[across_] = longestCurve;
  }
  tiles_ = cellsAcross(grid_, tile_);

  uint64_t passed = 0;
  for (const Box& box : item.boxes.empty() ? std::vector{Box::whole(grid_)} : item.boxes) {
    boxes_.emplace_back(box, passed);
    elements_ += box.count();
    passed += item.isPadded ? cellsMeeting(box, item.cell).count() * arrayBytes(item.cell, 1) : box.count();
  }
  if (elements_ == arrayBytes(grid_, 1)) return;
  std::map<uint64_t, uint64_t> met;
  for (const Box& box : item.boxes)
    forEachCell(box, tile_, [&](const Dimensions& position, const Box& part) {
      met[indexAt(position, tiles_)] += part.count();
    });
  sampled_.assign(met.begin(), met.end());
}

uint64_t MeasuredArray::slices() const { return sampled_.empty() ? arrayBytes(tiles_, 1) : sampled_.size(); }

uint64_t MeasuredArray::usualSlice() const {
  if (sampled_.empty()) return slices() / 2;
  return std::ranges::max_element(sampled_.begin() + std::ssize(sampled_) / 2, sampled_.end(), {},
                                  [](const auto& met) { return met.second; }) -
         sampled_.begin();
}

Box MeasuredArray::boxOf(uint64_t slice) const {
  Box box{positionAt(sampled_.empty() ? slice : sampled_.at(slice).first, tiles_), tile_};
  for (size_t i = 0; i < tile_.size(); ++i) box.start[i] *= tile_[i];
  return overlapOf(box, Box::whole(grid_)).value();
}

Slice MeasuredArray::locate(uint64_t slice) const {
  Slice located;
  located.itemIndex = item.index;
  located.number = slice;
  const bool hasAxes = dataset->items[place.item].elementBytes > 0;
  located.locate(hasAxes ? dataset->contents.get() : nullptr, item, boxOf(slice), down_, across_);
  if (!hasAxes && isSample()) located.position += " of the sample";
  return located;
}

MeasuredArray::Rows MeasuredArray::read(uint64_t slice, const FilePlace& version) const {
  const Box box = boxOf(slice);
  const uint64_t unit = item.elementBytes;
  // With all bits set, any float is a NaN.
  Rows rows{std::vector<uint8_t>(box.count() * unit, 0xFF), box.size[across_]};
  RunReader reader(version, dataset->name);
  const Dimensions& cellSize = item.cell.empty() ? grid_ : item.cell;
  const bool isReversed = item.isPadded && item.isFortranOrder;
  for (const auto& boxAndStart : boxes_) {
    const Box& measured = boxAndStart.first;
    if (!meet(measured, box)) continue;
    const Box cells = cellsMeeting(measured, cellSize);
    forEachCell(overlapOf(measured, box).value(), cellSize, [&](const Dimensions& position, const Box& part) {
      const Box one{position, Dimensions(position.size(), 1)};
      Box cell = overlapOf(boxOfCells(one, grid_, cellSize), measured).value();
      if (item.isPadded) cell.size = cellSize;
      const uint64_t start = boxAndStart.second + (item.isPadded ? indexOfLast(one, cells) * cell.count()
                                                                 : elementsBefore(cell, measured));
      const uint64_t end = start + (isReversed ? cell.count() : indexOfLast(part, cell) + 1);
      const auto copy = [&](uint64_t from, uint64_t to, uint64_t run) {
        reader.read((start + from) * unit, {&rows.bytes[to * unit], run * unit}, end * unit);
      };
      forEachRun(part, cell, box, [&](uint64_t from, uint64_t to, uint64_t run) {
        if (!isReversed) return copy(from, to, run);
        for (uint64_t i = 0; i < run; ++i) {
          const Dimensions at = positionAt(from + i, cell.size);
          copy(indexAt({at.rbegin(), at.rend()}, {cell.size.rbegin(), cell.size.rend()}), to + i, 1);
        }
      });
      rows.measured += part.count();
    });
  }
  if (down_ > across_) rows.bytes = transposed(rows.bytes, rows.width, unit);
  return rows;
}

std::vector<double> MeasuredArray::valuesOf(std::span<const uint8_t> elements) const {
  return filters::withFormatOf(elementOfType(item.type), [&]<class Format>(Format) {
    std::vector<double> values(elements.size() / Format::bytes);
    const filters::RankLimits limits = limits_;
    const bool isZeroAValue = isZeroAValue_;
    for (size_t i = 0; i < values.size(); ++i) {
      const auto bits = Format::at(elements.data(), i);
      const bool isValue = limits.allows(bits) | (isZeroAValue & (filters::rankOf(bits) == 0));
      values[i] = Format::valueOf(isValue ? bits : static_cast<decltype(bits)>(-1));
    }
    return values;
  });
}

}  // namespace packscope
