#include "core/items/item.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace packscope {

std::string_view nameOf(Meaning::Role role) {
  return std::array{"", "coordinate", "flags"}.at(static_cast<size_t>(role));
}

Dimensions Item::grid() const {
  if (elementBytes == 0 || dimensions.empty()) return {bytes / gridUnitBytes()};
  return isFortranOrder ? Dimensions(dimensions.rbegin(), dimensions.rend()) : dimensions;
}

size_t Item::onGrid(size_t dimension) const {
  return isFortranOrder ? grid().size() - 1 - dimension : dimension;
}

Box Item::onGrid(Box box) const {
  if (isFortranOrder) {
    std::ranges::reverse(box.start);
    std::ranges::reverse(box.size);
  }
  return box;
}

Shape Item::shapeOf(const Dimensions& size) const {
  Shape shape(elementOfType(type));
  if (shape.element == PACKSCOPE_UNTYPED) return shape;

  // From three dimensions on, a short last one is a pixel.
  constexpr uint64_t mostChannels = 4;
  const bool hasPixels = size.size() > 2 && size.back() <= mostChannels;
  if (const uint64_t width = size.size() < 2 ? 0 : size[size.size() - (hasPixels ? 2 : 1)];
      width > 0 && width <= UINT32_MAX) {
    shape.channels = hasPixels ? static_cast<uint32_t>(size.back()) : 1;
    shape.width = static_cast<uint32_t>(width);
  }

  packscope_array array{};
  array.sign = signOfType(type);
  array.has_fill = fill.size() == bytesOfType(type);
  if (array.has_fill) std::ranges::copy(fill, array.fill);
  array.dimension_count = elementBytes ? std::min<size_t>(size.size(), PACKSCOPE_MAX_DIMENSIONS) : 0;
  std::copy(size.end() - array.dimension_count, size.end(), array.dimensions);
  for (size_t i = 0; i + array.dimension_count < size.size(); ++i) array.dimensions[0] *= size[i];
  return shape.in(array);
}

double Item::valueOf(const uint8_t* element) const {
  const double value = valueOfElement(type, element);
  const auto isSame = [&](double marker) { return static_cast<float>(marker) == static_cast<float>(value); };
  // Zarr has a fill value for every array, and 0 is then mostly data.
  const bool isFill =
      value != 0 && (value < meaning.lowestValid || value > meaning.highestValid ||
                     std::ranges::any_of(meaning.missing, isSame) ||
                     (fill.size() == elementBytes && std::memcmp(element, fill.data(), fill.size()) == 0));
  return isFill ? NAN : value;
}

std::string Item::fillText() const {
  if (fill.empty() || fill.size() != bytesOfType(type)) return {};
  const double value = valueOfElement(type, reinterpret_cast<const uint8_t*>(fill.data()));
  return type == "float32" ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::string Item::typeAndShape() const {
  if (dimensions.empty()) return elementBytes ? type + ", scalar" : type;
  return type + ", " + shapeText(dimensions, " × ");
}

ListedItem ListedItem::array(std::string name, std::string type, Dimensions dimensions,
                             uint64_t elementBytes) {
  ListedItem item;
  item.name = std::move(name);
  item.elementBytes = elementBytes ? elementBytes : bytesOfType(type);
  item.type = std::move(type);
  item.bytes = item.storedBytes = arrayBytes(dimensions, item.elementBytes);
  item.dimensions = std::move(dimensions);
  return item;
}

ListedItem ListedItem::bytesAt(std::string name, uint64_t offset, uint64_t bytes) {
  ListedItem item;
  item.name = std::move(name);
  item.offset = offset;
  item.bytes = item.storedBytes = bytes;
  return item;
}

void ListedItem::setBigEndian() {
  swappedWordBytes = bytesOfType(type) / (type.starts_with("complex") ? 2 : 1);
  if (swappedWordBytes > 1) storedAs += ", big-endian";
}

void ListedItem::setDecoded(std::string key, const std::vector<std::string>& filters, Dimensions chunk) {
  where = Where::Decoded;
  locator = std::move(key);
  if (!filters.empty()) storedAs = fmt::format("{}", fmt::join(filters, "+"));
  if (chunk.empty()) return;
  storedAs += " in chunks of " + shapeText(chunk);
  if (std::ranges::count(chunk, 0) > 0 || arrayBytes(chunk, gridUnitBytes()) > largestStoredChunk) {
    problem = "its chunks are empty, or larger than the limit of " + formatExactSize(largestStoredChunk);
  } else {
    storedChunk = std::move(chunk);
  }
}

void ListedItem::setWrittenChunks(std::vector<uint64_t> numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  const uint64_t places = arrayBytes(cellsAcross(grid(), storedChunk), 1);
  if (numbers.size() == places) return;
  for (const uint64_t number : numbers) {
    if (written.empty() || written.back().first + written.back().count < number)
      written.push_back({number, 0});
    ++written.back().count;
  }
  uint64_t elements = 0;
  for (const Box& box : boxesOf(written, grid(), storedChunk)) elements += box.count();
  bytes = elements * elementBytes;
  storedAs += fmt::format(", {} of {} written", formatCount(numbers.size()), formatCount(places));
}

std::vector<Box> ListedItem::writtenBoxes() const {
  return written.empty() ? std::vector{Box::whole(grid())} : boxesOf(written, grid(), storedChunk);
}

void ListedItem::keepStart(uint64_t mostBytes) {
  if (mostBytes >= bytes) return;
  const std::vector<Box> boxes = boxesOf(grid(), 0, mostBytes / gridUnitBytes());
  bytes = storedBytes = boxes.empty() ? 0 : boxes[0].count() * gridUnitBytes();
  if (bytes == 0 || elementBytes == 0) return;
  dimensions = boxes[0].size;
  if (isFortranOrder) std::ranges::reverse(dimensions);
}

double ListedItem::storedBytesUpTo(uint64_t place) const {
  const StoredMark end = marks.empty() ? StoredMark{bytes, storedBytes} : marks.back();
  if (place == 0 || end.storedBytes == 0) return 0;
  if (place >= end.bytes) return static_cast<double>(storedBytes);
  const auto next = std::ranges::lower_bound(marks, place, {}, &StoredMark::bytes);
  const StoredMark from = next == marks.begin() ? StoredMark{} : next[-1];
  const StoredMark to = next == marks.end() ? end : *next;
  const double stored =
      std::lerp(static_cast<double>(from.storedBytes), static_cast<double>(to.storedBytes),
                static_cast<double>(place - from.bytes) / static_cast<double>(to.bytes - from.bytes));
  // An archive around its file may have scaled its size since.
  return stored * (static_cast<double>(storedBytes) / static_cast<double>(end.storedBytes));
}

void ListedItem::takeShareOf(const ListedItem& whole, uint64_t start) {
  const auto upTo = [&](uint64_t place) -> uint64_t { return std::llround(whole.storedBytesUpTo(place)); };
  const uint64_t before = upTo(start);
  storedBytes = upTo(start + bytes) - before;
  marks.clear();
  constexpr uint64_t leastStep = 256 * KiB;
  for (auto mark = std::ranges::upper_bound(whole.marks, start, {}, &StoredMark::bytes);
       mark != whole.marks.end() && mark->bytes < start + bytes; ++mark) {
    if (mark->bytes - start >= (marks.empty() ? 0 : marks.back().bytes) + leastStep)
      marks.push_back({mark->bytes - start, upTo(mark->bytes) - before});
  }
  if (!marks.empty()) marks.push_back({bytes, storedBytes});
}

std::vector<Box> boxesOf(std::span<const ChunkRun> runs, const Dimensions& grid, const Dimensions& chunk) {
  const Dimensions across = cellsAcross(grid, chunk);
  std::vector<Box> boxes;
  for (const ChunkRun& run : runs) {
    for (const Box& cells : boxesOf(across, run.first, run.count))
      boxes.push_back(boxOfCells(cells, grid, chunk));
  }
  return boxes;
}

}  // namespace packscope
