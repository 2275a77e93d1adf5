#include "core/reading/item_reader.h"

#include "core/os/files.h"

namespace packscope {

void ItemReader::read(const FoundItem& item, const Box& box, std::span<uint8_t> into) {
  const Dimensions grid = item.grid();
  const uint64_t unit = item.gridUnitBytes();
  // Pieces end where the stored chunks do, so that none is decoded twice.
  const Dimensions piece = joinedCells(
      grid, item.storedChunk.size() == grid.size() ? item.storedChunk : Dimensions(grid.size(), 1),
      pieceBytes / unit);
  const bool isSpooled = item.where == ListedItem::Where::InSpool;
  const void* holder = isSpooled ? static_cast<const void*>(&spool_) : item.origin.file;
  if (item.where != ListedItem::Where::Decoded && openFor_ != holder) {
    open_ = isSpooled ? spool_.open() : item.origin.file->open();
    openFor_ = holder;
  }
  forEachCell(box, piece, [&](const Dimensions& /*position*/, const Box& part) {
    if (stop_.stop_requested()) throw Error("reading it was stopped");
    if (item.where == ListedItem::Where::Decoded)
      return copyPart(part, part, readers_.read(item.origin, item, part), box, into);
    forEachRun(part, Box::whole(grid), box, [&](uint64_t from, uint64_t to, uint64_t count) {
      readAt(open_.file, open_.offset + item.offset + from * unit, into.subspan(to * unit, count * unit),
             "it");
    });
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

}  // namespace packscope
