#include "core/reading/item_reader.h"

#include "core/os/files.h"

namespace packscope {

// The boxes of the whole item that a box of its crop consists of, in order.
static std::vector<Box> boxesInWhole(const FoundItem::Crop& crop, const Box& box) {
  const Box moved = box.movedBy(crop.start);
  Dimensions joined = crop.of->grid();
  joined.resize(joined.size() + 1 - crop.grid.size());
  std::vector<Box> boxes = boxesOf(joined, moved.start[0], moved.size[0]);
  for (Box& one : boxes) {
    one.start.insert(one.start.end(), moved.start.begin() + 1, moved.start.end());
    one.size.insert(one.size.end(), moved.size.begin() + 1, moved.size.end());
  }
  return boxes;
}

// With its last dimensions whole, as far as reading the gaps between its runs costs less than skipping them.
static Box withShortGaps(const FoundItem& item, const Dimensions& grid, Box box) {
  const bool isDecoded = item.where == ListedItem::Where::Decoded;
  const bool hasChunks = item.storedChunk.size() == grid.size();
  uint64_t stride = item.gridUnitBytes();
  for (size_t i = grid.size() - 1; i > 0 && (stride *= grid[i]) <= (isDecoded ? 64 : 4 * KiB); --i) {
    if (hasChunks && item.storedChunk[i] < grid[i]) break;
    box.start[i] = 0;
    box.size[i] = grid[i];
  }
  return box;
}

void ItemReader::read(const FoundItem& item, const Box& box, std::span<uint8_t> into) {
  if (item.crop) {
    for (const Box& part : boxesInWhole(*item.crop, box)) {
      read(*item.crop->of, part, into.first(part.count() * item.gridUnitBytes()));
      into = into.subspan(part.count() * item.gridUnitBytes());
    }
    return;
  }
  const Dimensions grid = item.grid();
  const uint64_t unit = item.gridUnitBytes();
  // Pieces end where the stored chunks do, so that none is decoded twice. Small ones stay in the cache on
  // their way, but what is compressed without chunks may be decoded again for each.
  const bool hasChunks = item.storedChunk.size() == grid.size();
  const Dimensions piece = joinedCells(grid, hasChunks ? item.storedChunk : Dimensions(grid.size(), 1),
                                       (hasChunks || !item.isDecodedWhole() ? MiB : pieceBytes) / unit);
  const bool isSpooled = item.where == ListedItem::Where::InSpool;
  const void* holder = isSpooled ? static_cast<const void*>(&spool_) : item.origin.file;
  if (item.where != ListedItem::Where::Decoded && openFor_ != holder) {
    open_ = isSpooled ? spool_.open() : item.origin.file->open();
    openFor_ = holder;
  }
  const auto readRuns = [&](const Box& part, const Box& target, std::span<uint8_t> bytes) {
    forEachRun(part, Box::whole(grid), target, [&](uint64_t from, uint64_t to, uint64_t count) {
      readAt(open_.file, open_.offset + item.offset + from * unit, bytes.subspan(to * unit, count * unit),
             "it");
    });
  };
  std::vector<uint8_t> withGaps;
  forEachCell(box, piece, [&](const Dimensions& /*position*/, const Box& part) {
    if (stop_.stop_requested()) throw Error("reading it was stopped");
    if (const Box wider = withShortGaps(item, grid, part); item.where == ListedItem::Where::Decoded) {
      copyPart(part, wider, readers_.read(item.origin, item, wider), box, into);
    } else if (wider == part) {
      readRuns(part, box, into);
    } else {
      withGaps.resize(wider.count() * unit);
      readRuns(wider, wider, withGaps);
      copyPart(part, wider, withGaps, box, into);
    }
    if (forecast_) forecast_->noteDone(part.count() * unit);
  });
  swapWords(into, item.swappedWordBytes);
}

void ItemReader::read(const FoundItem& item, uint64_t offset, std::span<uint8_t> into) {
  const uint64_t unit = item.gridUnitBytes();
  for (const Box& box : boxesOf(item.grid(), offset / unit, into.size() / unit)) {
    read(item, box, into.first(box.count() * unit));
    into = into.subspan(box.count() * unit);
  }
}

double ItemReader::storedBytesOf(const FoundItem& item, const Box& box) {
  double stored = 0;
  if (item.crop) {
    for (const Box& part : boxesInWhole(*item.crop, box)) stored += storedBytesOf(*item.crop->of, part);
    return stored;
  }
  if (item.where == ListedItem::Where::Decoded && !item.storedChunk.empty())
    return static_cast<double>(readers_.weigh(item.origin, item, box)) * item.storedPerFileByte;
  const uint64_t unit = item.gridUnitBytes();
  if (item.marks.empty()) return item.storedBytesUpTo(box.count() * unit);
  forEachRun(box, Box::whole(item.grid()), box, [&](uint64_t from, uint64_t /*to*/, uint64_t count) {
    stored += item.storedBytesUpTo((from + count) * unit) - item.storedBytesUpTo(from * unit);
  });
  return stored;
}

void ItemReader::verifyChecksums(const FoundItem& item) {
  if (item.crop) return item.bytes == item.crop->of->bytes ? verifyChecksums(*item.crop->of) : void();
  const StoredFile& file = *item.origin.file;
  // Once for each checksum. A small one is always worth it.
  const auto verifyIfDue = [&](uint64_t place, uint64_t coveredBytes, const auto& verify) {
    constexpr uint64_t done = UINT64_MAX;
    uint64_t& left =
        untilVerified_.try_emplace({&file, place}, coveredBytes <= pieceBytes ? 0 : coveredBytes / 2)
            .first->second;
    if (left == done || (left -= std::min(left, item.bytes)) > 0) return;
    verify();
    left = done;
  };
  if (file.crc32) verifyIfDue(file.bytes, file.bytes, [&] { readers_.verify(file); });
  if (item.checksum.value)
    verifyIfDue(item.checksum.offset, item.checksum.bytes, [&] { readers_.verify(item.origin, item); });
}

}  // namespace packscope
