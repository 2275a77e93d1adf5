#include "core/datasets/cutter.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/datasets/chunk_shapes.h"
#include "core/datasets/dataset_builder.h"
#include "core/datasets/sample.h"

namespace packscope {
namespace {

bool isText(const Item& item) { return item.type == untyped; }

// In place, for an array of that shape.
void reverseAxes(std::span<uint8_t> bytes, const Dimensions& size) {
  const std::vector<uint8_t> before(bytes.begin(), bytes.end());
  const uint64_t unit = bytes.size() / arrayBytes(size, 1);
  Dimensions strides(size.size(), unit);
  for (size_t i = size.size() - 1; i-- > 0;) strides[i] = strides[i + 1] * size[i + 1];
  Dimensions position(size.size());
  for (uint64_t to = 0, from = 0; to < bytes.size(); to += unit) {
    std::memcpy(&bytes[to], &before[from], unit);
    for (size_t i = 0; i < size.size(); position[i++] = 0) {
      from += strides[i];
      if (++position[i] < size[i]) break;
      from -= strides[i] * size[i];
    }
  }
}

// A window of an array that is stored in deep chunks would decode many times its own size. The sample then
// takes blocks of whole chunks.
Dimensions blocksForSampling(const ListedItem& item) {
  const Dimensions grid = item.grid();
  if (item.storedChunk.size() != grid.size()) return {};
  if (!item.written.empty()) return joinedCells(grid, item.storedChunk, 1);
  const Dimensions block = joinedCells(grid, item.storedChunk, 4 * MiB / item.gridUnitBytes());
  Dimensions slab = block;
  const size_t deepest = std::ranges::find_if(block, [](uint64_t side) { return side > 1; }) - block.begin();
  for (size_t i = deepest + 1; i < grid.size(); ++i) slab[i] = grid[i];
  return arrayBytes(slab, 1) > 4 * arrayBytes(block, 1) ? block : Dimensions();
}

class Cutter {
 public:
  Cutter(const Cutting& cutting, DatasetBuilder& into, ItemReader& reader)
      : builder(into), cutting_(cutting), reader_(reader) {}

  // `windows` are the parts of the item that are in the sample. The bytes are those of `source`, or zeros.
  void cut(const FoundItem& item, const std::vector<Extent>& windows, const FoundItem* source) {
    source_ = source;
    boxes.clear();
    isSampled = windows[0].bytes < bytesWhenCut(item, cutting_);
    weighs_ = isSampled && source == &item;
    storedBytes = isSampled ? 0 : static_cast<double>(item.storedBytes);
    cell = chunkOnGrid(item, cutting_);
    isPadded = cutting_.padsChunks() && !cell.empty();
    if (cell.empty() && !item.written.empty()) return takeChunks(item, windows, item.storedChunk);
    if (cell.empty() && isSampled) cell = blocksForSampling(item);
    if (!item.parts.empty()) return takeParts(item, windows);
    if (cutting_.linesPerMessage && isText(item)) {
      for (const Extent& window : windows) takeLines(item, window);
    } else if (!cell.empty()) {
      takeChunks(item, windows, cell);
    } else {
      takeWhole(item, windows);
    }
  }

  DatasetBuilder& builder;
  std::vector<Message> messages;
  // Of the item that was cut last.
  std::vector<Box> boxes;
  Dimensions cell;
  bool isPadded = false;
  bool isSampled = false;
  double storedBytes = 0;

 private:
  void add(const Message& message) {
    if (messages.size() == mostMessages) {
      throw reader_protocol::PastLimit(
          "that makes more than the limit of {} messages; cut it into larger ones, or take a smaller sample",
          formatCount(mostMessages));
    }
    messages.push_back(message);
  }

  void read(const auto& place, std::span<uint8_t> into) {
    source_ ? reader_.read(*source_, place, into) : void(std::ranges::fill(into, 0));
  }

  // A sample is held against what its own bytes take in the file.
  void weigh(const Box& box) { storedBytes += weighs_ ? reader_.storedBytesOf(*source_, box) : 0; }
  void weigh(uint64_t start, uint64_t end) {
    if (!weighs_) return;
    const uint64_t unit = source_->gridUnitBytes();
    for (const Box& box : boxesOf(source_->grid(), start / unit, (end - start) / unit)) weigh(box);
  }

  std::span<const uint8_t> take(uint64_t start, uint64_t end) {
    const std::span<uint8_t> bytes = builder.append(end - start);
    read(start, bytes);
    weigh(start, end);
    return bytes;
  }

  // A window that started inside an element would spoil every number in it.
  static Extent inWholeElements(const Item& item, const Extent& window) {
    const uint64_t unit = item.gridUnitBytes();
    const uint64_t start = window.offset / unit * unit;
    return {start, window.end() / unit * unit - start};
  }

  void takeWhole(const FoundItem& item, const std::vector<Extent>& windows) {
    uint64_t bytes = 0;
    for (const Extent& window : windows) {
      const Extent part = inWholeElements(item, window);
      bytes += take(part.offset, part.end()).size();
      if (part.bytes < item.bytes && item.elementBytes)
        std::ranges::move(
            boxesOf(item.grid(), part.offset / item.elementBytes, part.bytes / item.elementBytes),
            std::back_inserter(boxes));
    }
    if (bytes) add({bytes, item.shape()});
  }

  // Takes whole units from where each window starts, for as long as the windows so far have bytes to spare.
  // `takeUnits` gets the first and how many bytes are wanted, and returns the next.
  void takeWholeUnits(const ListedItem& item, const std::vector<Extent>& windows, uint64_t units,
                      const std::function<uint64_t(uint64_t first, uint64_t bytes)>& takeUnits) {
    const uint64_t itemBytes = bytesWhenCut(item, cutting_);
    uint64_t next = 0;
    for (const Extent& window : windows) {
      next =
          std::max(next, static_cast<uint64_t>(static_cast<long double>(window.offset) / itemBytes * units));
      // An item that the sample holds whole stays whole, whatever the others took.
      const uint64_t goal = builder.size() + window.bytes -
                            (window.bytes == itemBytes ? 0 : std::min(overdrawn_, window.bytes));
      overdrawn_ -= builder.size() + window.bytes - goal;
      while (next < units && builder.size() < goal) next = takeUnits(next, goal - builder.size());
      overdrawn_ += builder.size() - std::min(goal, builder.size());
    }
  }

  void takeParts(const FoundItem& item, const std::vector<Extent>& windows) {
    std::vector<uint64_t> starts(item.parts.size() + 1);
    std::partial_sum(item.parts.begin(), item.parts.end(), starts.begin() + 1);
    takeWholeUnits(item, windows, item.parts.size(), [&](uint64_t part, uint64_t /*bytes*/) {
      add({take(starts[part], starts[part + 1]).size()});
      return part + 1;
    });
  }

  // As HDF5 and Zarr store it: in C order, and filled up to the whole shape.
  void addPadded(const Item& item, const Box& part, const Box& from, std::span<const uint8_t> source) {
    Dimensions size = cell;
    const std::span<uint8_t> room = builder.append(arrayBytes(size, item.elementBytes));
    if (part.size != size) {
      const std::string fill = item.fill.size() == item.elementBytes ? item.fill : std::string(1, '\0');
      for (size_t i = 0; i < room.size(); ++i) room[i] = fill[i % fill.size()];
    }
    copyPart(part, from, source, {part.start, size}, room);
    if (item.isFortranOrder) {
      reverseAxes(room, size);
      std::ranges::reverse(size);
    }
    // They shuffle letters, dates and such by their size too.
    const Shape shape = item.shapeOf(size);
    add({room.size(), shape.element ? shape : Shape(elementOfType(typeOfKind('u', item.elementBytes)))});
  }

  // Unless a format pads them, chunks at the array's edges are cut short. Without a `cell`, neighbours stay
  // together as one message.
  void takeChunks(const FoundItem& item, const std::vector<Extent>& windows, const Dimensions& chunk) {
    const Dimensions grid = item.grid();
    const Dimensions across = cellsAcross(grid, chunk);
    const uint64_t chunkBytes = arrayBytes(chunk, item.elementBytes);
    const std::vector<ChunkRun> runs = cellsWithData(item, chunk);
    std::vector<uint64_t> ends;  // Counted among the chunks with data.
    for (const ChunkRun& run : runs) ends.push_back((ends.empty() ? 0 : ends.back()) + run.count);
    std::vector<uint8_t> stretch;
    takeWholeUnits(item, windows, ends.back(), [&](uint64_t first, uint64_t bytes) {
      const size_t run = std::ranges::upper_bound(ends, first) - ends.begin();
      const uint64_t left = ends[run] - first;
      const uint64_t mostBytes = isSampled ? std::min(bytes, 4 * pieceBytes) : 4 * pieceBytes;
      const Box cells = boxesOf(across, runs[run].first + runs[run].count - left,
                                std::clamp<uint64_t>(mostBytes / chunkBytes, 1, left))[0];
      const Box box = boxOfCells(cells, grid, chunk);
      stretch.resize(box.count() * item.elementBytes);
      read(box, stretch);
      weigh(box);
      boxes.push_back(box);
      forEachCell(box, cell.empty() ? grid : cell, [&](const Dimensions& /*position*/, const Box& part) {
        if (isPadded) return addPadded(item, part, box, stretch);
        const std::span<uint8_t> room = builder.append(part.count() * item.elementBytes);
        copyPart(part, box, stretch, part, room);
        add({room.size(), item.shapeOf(part.size)});
      });
      return first + cells.count();
    });
  }

  // A line keeps its ending. Those that a window's edges cut are left out.
  void takeLines(const FoundItem& item, const Extent& window) {
    const Extent part = inWholeElements(item, window);
    const std::span<uint8_t> room = builder.append(part.bytes);
    read(part.offset, room);
    std::string_view text(reinterpret_cast<const char*>(room.data()), room.size());
    const char ending = text.find('\n') == text.npos ? '\r' : '\n';
    const size_t first = part.offset > 0 ? text.find(ending) + 1 : 0;
    const size_t last = part.end() < item.bytes ? text.rfind(ending) + 1 : text.size();
    if (first < last) {
      std::memmove(room.data(), room.data() + first, last - first);
      builder.shrinkTo(builder.size() - text.size() + last - first);
      text = text.substr(0, last - first);
    }
    const uint64_t start = part.offset + (first < last ? first : 0);
    weigh(start, start + text.size());
    while (!text.empty()) {
      size_t end = 0;
      for (uint64_t lines = 0; lines < cutting_.linesPerMessage && end < text.size(); ++lines)
        end = std::min(text.find(ending, end), text.size() - 1) + 1;
      add({end});
      text.remove_prefix(end);
    }
  }

  const Cutting& cutting_;
  ItemReader& reader_;
  const FoundItem* source_ = nullptr;
  bool weighs_ = false;
  uint64_t overdrawn_ = 0;
};

struct Taken {
  const FoundItem* item;
  std::vector<Extent> windows;
};

// Cuts the namesakes in the same way, to lie beyond the builder's size.
std::optional<Dataset::Base> appendBase(BaseInput& base, const Contents& contents,
                                        const std::vector<Taken>& cuts, const Cutting& cutting,
                                        DatasetBuilder& builder) try {
  const uint64_t measuredBytes = builder.size();
  uint64_t matchedBytes = 0;
  Cutter cutter(cutting, builder, base.reader);
  for (const auto& [item, windows] : cuts) {
    const FoundItem* namesake = base.namesakeOf(*item, contents);
    const uint64_t before = builder.size();
    cutter.cut(*item, windows, namesake);
    if (namesake) matchedBytes += builder.size() - before;
  }
  if (builder.size() != 2 * measuredBytes) throw Error("it cannot be sampled in the same way");
  const uint64_t hash = builder.hashFrom(measuredBytes);
  builder.shrinkTo(measuredBytes);
  return matchedBytes ? std::optional(Dataset::Base{base.name, matchedBytes, hash}) : std::nullopt;
} catch (const Error& failure) {
  throw Error("the base {}: {}", base.name, failure.what());
}

uint64_t largestUnit(const FoundItem& item, const Cutting& cutting) {
  if (!item.parts.empty()) return std::ranges::max(item.parts);
  const Dimensions chunk = chunkOnGrid(item, cutting);
  return arrayBytes(chunk.empty() ? blocksForSampling(item) : chunk, item.gridUnitBytes());
}

}  // namespace

bool appliesTo(const Cutting& cutting, const ListedItem& item) {
  if (cutting.writtenAs != FileFormat::None && cutting.chunkShape.empty()) return true;
  if (cutting.rewritesPages) return !item.parts.empty();
  if (cutting.linesPerMessage) return isText(item) && item.parts.empty();
  return cutting.isWhole() || !chunkOnGrid(item, cutting).empty();
}

Dataset cutIntoMessages(const Contents& contents, std::span<const size_t> chosen, const Cutting& cutting,
                        const SampleSize& size, ItemReader& reader, std::vector<std::string>& problems,
                        BaseInput* base) {
  uint64_t totalBytes = 0;
  for (const size_t i : chosen) {
    if (__builtin_add_overflow(totalBytes, bytesWhenCut(contents.items[i], cutting), &totalBytes) ||
        totalBytes > uint64_t{1} << 62)
      throw Error("its items claim more bytes than any disk holds");
  }
  const Sample sample(totalBytes, size.bytes, size.windows);
  reader.expect((base ? 2 : 1) * sample.bytes(), size.time);
  // Whole chunks and whole elements take a sample a little past its size.
  uint64_t unit = 0;
  uint64_t element = 0;
  for (const size_t i : sample.bytes() < totalBytes ? chosen : chosen.first(0)) {
    unit = std::max(unit, largestUnit(contents.items[i], cutting));
    element = std::max(element, contents.items[i].gridUnitBytes());
  }
  DatasetBuilder builder((base ? 2 : 1) *
                         std::min(totalBytes, sample.bytes() + unit + Sample::mostWindows * element));
  Cutter cutter(cutting, builder, reader);
  std::vector<Taken> cuts;

  std::vector<DatasetItem> items;
  items.reserve(chosen.size());
  double storedBytes = 0;
  const StoredFile* failedFile = nullptr;
  std::string failure;
  uint64_t offset = 0;
  for (const size_t index : chosen) {
    const FoundItem& item = contents.items[index];
    const uint64_t itemBytes = bytesWhenCut(item, cutting);
    std::vector<Extent> windows = sample.within({offset, itemBytes});
    for (Extent& window : windows) window.offset -= offset;
    offset += itemBytes;
    const size_t messages = cutter.messages.size();
    const uint64_t bytes = builder.size();
    try {
      if (item.origin.file == failedFile) throw Error("");
      if (!item.problem.empty()) throw Error("{}", item.problem);
      if (!windows.empty()) cutter.cut(item, windows, &item);
      if (!windows.empty() && !cutter.isSampled) reader.verifyChecksums(item);
      if (!windows.empty() && base) cuts.push_back({&item, windows});
    } catch (const reader_protocol::PastLimit&) {
      throw;
    } catch (const Error& cause) {
      if (std::exchange(failedFile, item.origin.file) != item.origin.file) {
        failure =
            contents.items.size() == 1 ? cause.what() : fmt::format("'{}': {}", item.name, cause.what());
        if (!contents.hasSeveralFiles || reader.isStopped()) throw Error("{}", failure);
        problems.push_back(contents.path.string() + ": " + failure);
      }
      cutter.messages.resize(messages);
      builder.shrinkTo(bytes);
      totalBytes -= itemBytes;
      continue;
    }
    DatasetItem& taken = items.emplace_back(
        DatasetItem{item, index, cutter.messages.size() - messages, builder.size() - bytes});
    if (taken.messages == 0) continue;
    std::tie(taken.boxes, taken.cell, taken.isPadded) = std::tie(cutter.boxes, cutter.cell, cutter.isPadded);
    storedBytes += cutter.storedBytes;
  }
  if (cutter.messages.empty()) {
    if (failedFile) problems.pop_back();
    throw Error("{}", failedFile ? failure : "the sample is smaller than one of its elements");
  }
  const auto earlier = base ? appendBase(*base, contents, cuts, cutting, builder) : std::nullopt;
  Dataset dataset = builder.finish(std::move(cutter.messages), totalBytes);
  dataset.base = earlier;
  dataset.cutting = cutting;
  dataset.items = std::move(items);
  dataset.storedBytes = std::llround(storedBytes);
  return dataset;
}

}  // namespace packscope
