#include "core/rewriting/pieces.h"

#include <algorithm>

#include <numeric>

#include "core/datasets/chunk_shapes.h"
#include "core/os/files.h"

namespace packscope {

Dimensions grainOf(const ListedItem& item) {
  const Dimensions grid = item.grid();
  if (item.storedChunk.size() == grid.size()) return joinedCells(grid, item.storedChunk, 1);
  return joinedCells(grid, Dimensions(grid.size(), 1), 16 * KiB / item.gridUnitBytes());
}

DataCells::DataCells(const ListedItem& item, Dimensions cell)
    : grid_(item.grid()),
      cell_(std::move(cell)),
      across_(cellsAcross(grid_, cell_)),
      bytesOfCell_(arrayBytes(cell_, item.gridUnitBytes())),
      runs_(cellsWithData(item, cell_)) {
  for (const ChunkRun& run : runs_) ends_.push_back(count() + run.count);
}

uint64_t DataCells::elements() const {
  uint64_t sum = 0;
  for (const Box& box : boxesOf(runs_, grid_, cell_)) sum += box.count();
  return sum;
}

Box DataCells::operator[](uint64_t index) const {
  const size_t run = std::ranges::upper_bound(ends_, index) - ends_.begin();
  const uint64_t number = runs_[run].first + runs_[run].count - (ends_[run] - index);
  return boxOfCells({positionAt(number, across_), Dimensions(grid_.size(), 1)}, grid_, cell_);
}

bool DataCells::contains(const Dimensions& position) const {
  const uint64_t number = indexAt(position, across_);
  const auto after = std::ranges::upper_bound(runs_, number, {}, &ChunkRun::first);
  return after != runs_.begin() && number - after[-1].first < after[-1].count;
}

PieceShapes::PieceShapes(const ListedItem& item, const Dimensions& chunk) {
  const Dimensions grid = item.grid();
  const Dimensions grain = grainOf(item);
  const uint64_t unit = item.gridUnitBytes();
  const Dimensions least = joinedCells(grid, chunk, 1);
  // Small enough for the caches. The cap on chunks bounds the lists that go with a piece.
  const uint64_t usual = std::min(MiB / unit, arrayBytes(least, 4096));
  const uint64_t largest = std::max(16 * MiB / unit, arrayBytes(least, 1));

  Dimensions common = least;
  Dimensions covering = least;
  for (size_t i = 0; i < grid.size(); ++i) {
    common[i] =
        least[i] / std::gcd(least[i], grain[i]) > grid[i] / grain[i] ? grid[i] : std::lcm(least[i], grain[i]);
    covering[i] = (grain[i] + least[i] - 1) / least[i] * least[i];
  }
  coded = joinedCells(grid, common, usual);
  if (arrayBytes(coded, 1) <= std::max(largest, usual)) return;

  // Rows cost little to read twice. Neither is an array staged that is mostly unwritten.
  coded = joinedCells(grid, covering, 4 * usual);
  const bool isSparse = item.bytes / unit < arrayBytes(grid, 1) / 8;
  if ((item.storedChunk.empty() || isSparse) && arrayBytes(coded, 1) <= largest) return;
  // An overlap then has about 64 KiB.
  const auto elements = static_cast<uint64_t>(std::sqrt(static_cast<double>(item.bytes) * 64 * KiB));
  const uint64_t most = std::clamp(elements, 2 * MiB, 48 * MiB) / unit;
  coded = joinedCells(grid, least, isSparse ? usual : most);
  if (!isSparse) staged = joinedCells(grid, grain, most);
}

// Of a cell within a box whose cells, of whatever sizes, are stored one after another.
static uint64_t elementsBefore(const Box& cell, const Box& box) {
  uint64_t before = 0;
  uint64_t outer = 1;
  uint64_t inner = box.count();
  for (size_t i = 0; i < cell.size.size(); ++i) {
    inner /= box.size[i];
    before += outer * (cell.start[i] - box.start[i]) * inner;
    outer *= cell.size[i];
  }
  return before;
}

uint64_t Staging::offsetOf(const Box& overlap) const {
  const Box piece = boxOfCells(cellsMeeting(overlap, shapes_.coded), grid_, shapes_.coded);
  return (elementsBefore(piece, Box::whole(grid_)) + elementsBefore(overlap, piece)) * unit_;
}

void Staging::put(const Box& piece, std::span<const uint8_t> values, std::vector<uint8_t>& spare) const {
  forEachCell(piece, shapes_.coded, [&](const Dimensions& /*position*/, const Box& overlap) {
    spare.resize(overlap.count() * unit_);
    copyPart(overlap, piece, values, overlap, spare);
    writeAt(file_, offsetOf(overlap), spare,
            "a scratch file, which needs room for the largest array uncompressed");
  });
}

void Staging::take(const Box& piece, std::span<uint8_t> values, std::vector<uint8_t>& spare) const {
  forEachCell(piece, shapes_.staged, [&](const Dimensions& /*position*/, const Box& overlap) {
    spare.resize(overlap.count() * unit_);
    readAt(file_, offsetOf(overlap), spare, "a scratch file");
    copyPart(overlap, overlap, spare, piece, values);
  });
}

}  // namespace packscope
