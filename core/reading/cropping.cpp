#include "core/reading/cropping.h"

#include <algorithm>
#include <cmath>

namespace packscope {
namespace {

// A chunk of the part counts as written if it meets one that was. Returns whether any does.
bool takeWrittenChunks(FoundItem& part, const Box& box) {
  const Dimensions across = cellsAcross(box.size, part.storedChunk);
  std::vector<uint64_t> numbers;
  for (const Box& written : part.crop->of->writtenBoxes()) {
    std::optional<Box> met = overlapOf(written, box);
    if (!met) continue;
    for (size_t i = 0; i < box.start.size(); ++i) met->start[i] -= box.start[i];
    forEachCell(*met, part.storedChunk, [&](const Dimensions& position, const Box& /*cell*/) {
      numbers.push_back(indexAt(position, across));
    });
  }
  if (numbers.empty()) return false;
  part.setWrittenChunks(std::move(numbers));
  part.storedAs = part.crop->of->storedAs;
  return true;
}

// `box` is of `grid`, as a Crop has it.
std::optional<FoundItem> cropToBox(const FoundItem& item, const Dimensions& grid, const Box& box) {
  FoundItem part = item;
  part.crop = {&item, grid, box.start};
  if (box.size == item.grid()) return part;
  part.bytes = box.count() * item.gridUnitBytes();
  part.dimensions = item.elementBytes ? item.onGrid(box).size : Dimensions();
  part.marks.clear();
  part.parts.clear();
  part.written.clear();
  part.axes.clear();  // They are those of the whole.
  if (grid != item.grid()) part.storedChunk.clear();
  for (size_t i = 0; i < std::min(part.storedChunk.size(), grid.size()); ++i)
    part.storedChunk[i] = std::min(part.storedChunk[i], box.size[i]);
  if (!item.written.empty() && !takeWrittenChunks(part, box)) return std::nullopt;
  return part;
}

std::optional<FoundItem> cropToPages(const FoundItem& item, uint64_t start, uint64_t end) {
  const uint64_t unit = item.gridUnitBytes();
  std::vector<uint64_t> pages;
  uint64_t before = 0;
  uint64_t reached = 0;
  for (const uint64_t page : item.parts) {
    if (reached >= end) break;
    (reached += page) <= start ? void(before = reached) : pages.push_back(page);
  }
  std::optional<FoundItem> part =
      cropToBox(item, {item.bytes / unit}, {{before / unit}, {(reached - before) / unit}});
  if (part) part->parts = std::move(pages);
  return part;
}

// Its bytes are those of the chunks that were written, box after box.
Box aroundWrittenElements(const FoundItem& item, uint64_t first, uint64_t end) {
  Dimensions low = item.grid();
  Dimensions high(low.size());
  uint64_t passed = 0;
  for (const Box& written : item.writtenBoxes()) {
    const uint64_t from = std::max(first, passed);
    const uint64_t to = std::min(end, passed + written.count());
    for (const Box& met : boxesOf(written.size, from - passed, std::max(from, to) - from)) {
      for (size_t i = 0; i < low.size(); ++i) {
        low[i] = std::min(low[i], written.start[i] + met.start[i]);
        high[i] = std::max(high[i], written.start[i] + met.start[i] + met.size[i]);
      }
    }
    passed += written.count();
  }
  for (size_t i = 0; i < low.size(); ++i) high[i] -= low[i];
  return {low, high};
}

// A stretch is widened to whole rows if it is as long as one, and to whole planes or more if it has many.
uint64_t elementsToRoundTo(const Item& item, uint64_t elements) {
  constexpr uint64_t manyPlanes = 16;
  const Shape shape = item.shape();
  const Dimensions grid = item.grid();
  const uint64_t row = shape.width ? uint64_t{shape.width} * shape.channels : grid.back();
  uint64_t slab = 1;
  for (size_t i = grid.size(); i-- > 1;) {
    const uint64_t next = slab * grid[i];
    if (next > (next <= row ? elements : elements / manyPlanes)) break;
    slab = next;
  }
  return slab;
}

std::optional<FoundItem> cropToBytes(const FoundItem& item, uint64_t startByte, uint64_t endByte) {
  const Dimensions grid = item.grid();
  // A plain file that is given a type has bytes as its grid, but its numbers must stay whole too.
  if (const uint64_t number = bytesOfType(item.type); number > 1 && item.parts.empty()) {
    startByte -= startByte % number;
    endByte = std::min(item.bytes, (endByte + number - 1) / number * number);
  }
  if (endByte - startByte == item.bytes) return cropToBox(item, grid, Box::whole(grid));
  if (!item.parts.empty()) return cropToPages(item, startByte, endByte);
  uint64_t first = startByte / item.gridUnitBytes();
  uint64_t end = (endByte - 1) / item.gridUnitBytes() + 1;
  if (!item.written.empty()) return cropToBox(item, grid, aroundWrittenElements(item, first, end));
  const uint64_t slab = elementsToRoundTo(item, end - first);
  first -= first % slab;
  end += (slab - end % slab) % slab;
  if (const std::vector<Box> boxes = boxesOf(grid, first, end - first); boxes.size() == 1)
    return cropToBox(item, grid, boxes[0]);

  // It keeps the last dimensions that it has whole, and takes the others as one.
  Dimensions joined{arrayBytes(grid, 1)};
  Box box{{first}, {end - first}};
  for (size_t i = grid.size() - 1; i > 0 && box.start[0] % grid[i] == 0 && box.size[0] % grid[i] == 0; --i) {
    for (Dimensions* sides : {&joined, &box.start, &box.size}) {
      sides->front() /= grid[i];
      sides->insert(sides->begin() + 1, sides == &box.start ? 0 : grid[i]);
    }
  }
  return cropToBox(item, joined, box);
}

bool hasSides(const FoundItem& item) {
  return item.elementBytes > 0 && !item.dimensions.empty() && item.parts.empty();
}

Error whyBoxIsEmpty(const Contents& contents, std::span<const size_t> chosen, const Region& region) {
  const auto fitOf = [&](size_t i) {
    const FoundItem& item = contents.items[i];
    return std::tuple(hasSides(item), std::min(item.dimensions.size(), region.sides.size()), item.bytes);
  };
  const FoundItem& nearest = contents.items[std::ranges::max(chosen, {}, fitOf)];
  const std::string box = region.text();
  if (!hasSides(nearest))
    return Error("it holds no array for the region {}; bytes need a unit, as in 10MB:20MB", box);
  const std::string array = fmt::format("'{}' ({})", nearest.name, nearest.typeAndShape());
  if (nearest.dimensions.size() < region.sides.size())
    return Error("the region {} has {} sides, and no array has more dimensions than {}", box,
                 region.sides.size(), array);
  return region.boxIn(nearest.dimensions) ? Error("nothing was written in the region {} of {}", box, array)
                                          : Error("the region {} lies outside {}", box, array);
}

uint64_t storedShareOf(const FoundItem& part, ItemReader* reader) {
  const FoundItem& item = *part.crop->of;
  if (part.grid() == item.grid()) return item.storedBytes;
  return std::llround(reader && item.problem.empty() ? reader->storedBytesOf(part, Box::whole(part.grid()))
                                                     : item.storedBytesUpTo(part.bytes));
}

}  // namespace

void checkStretchMeets(const Region& region, uint64_t bytes) {
  if (region.startByte >= bytes)
    throw Error("the region {} starts beyond the last of the {} bytes", region.text(), formatCount(bytes));
}

ContentsPtr cropContents(const ContentsPtr& whole, std::span<const size_t> chosen, const Region& region,
                         ItemReader* reader) {
  Contents part{.path = whole->path,
                .options = whole->options,
                .format = whole->format,
                .hasSeveralFiles = whole->hasSeveralFiles,
                .isOpened = whole->isOpened,
                .files = whole->files,
                .received = whole->received,
                .whole = whole};
  uint64_t passed = 0;
  for (const size_t index : chosen) {
    const FoundItem& item = whole->items[index];
    std::optional<FoundItem> cropped;
    if (!region.isBox()) {
      const uint64_t start = std::max(region.startByte, passed) - passed;
      const uint64_t end = std::min(std::max(region.endByte, passed) - passed, item.bytes);
      if (start < end) cropped = cropToBytes(item, start, end);
    } else if (const auto box = hasSides(item) ? region.boxIn(item.dimensions) : std::nullopt) {
      cropped = cropToBox(item, item.grid(), item.onGrid(*box));
    }
    passed += item.bytes;
    if (!cropped) continue;
    cropped->storedBytes = storedShareOf(*cropped, reader);
    part.inputBytes += cropped->storedBytes;
    part.items.push_back(std::move(*cropped));
  }
  checkStretchMeets(region, passed);
  if (part.items.empty()) throw whyBoxIsEmpty(*whole, chosen, region);
  return std::make_shared<const Contents>(std::move(part));
}

}  // namespace packscope
