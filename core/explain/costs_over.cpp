#include <numeric>

#include "core/explain/cost_map.h"

namespace packscope {
namespace {

// Cuts tiles out of an array, each after its neighbours along the dimension that changes slowest.
class TileCutter {
 public:
  TileCutter(const FoundItem& item, const Slice& slice, uint64_t budgetBytes)
      : item_(item),
        grid_(item.grid()),
        plane_(item.onGrid(slice.box)),
        down_(item.onGrid(slice.rows.dimension)),
        across_(item.onGrid(slice.columns.dimension)),
        leading_(std::min(down_, across_)),
        tile_(grid_.size(), 1) {
    // A pixel's channels and a kernel's taps are coded together.
    for (size_t i = std::max(down_, across_) + 1; i < grid_.size(); ++i) {
      plane_.start[i] = 0;
      plane_.size[i] = tile_[i] = grid_[i];
    }
    // Less would be lost in the rounding of a size to whole bytes.
    constexpr double leastTileBytes = 512;
    const auto pixelBytes = static_cast<double>(arrayBytes(tile_, item.elementBytes));
    const auto side = static_cast<uint64_t>(std::max(std::ceil(std::sqrt(leastTileBytes / pixelBytes)), 6.0));
    const uint64_t shorter = std::min(grid_[down_], grid_[across_]);
    for (const size_t axis : {down_, across_})
      tile_[axis] = std::min(grid_[axis], std::max(side * side / std::min(side, shorter),
                                                   std::min<uint64_t>(grid_[axis] / 64, 2 * side)));
    for (size_t i = 0; i < std::min(down_, across_); ++i) leading_ = grid_[i] >= 4 ? i : leading_;
    leadSteps_ = followsPlanes() ? 3 : 3 * tile_[leading_];

    const uint64_t cells =
        std::clamp<uint64_t>(budgetBytes / (7 * arrayBytes(tile_, item.elementBytes)), 256, 4096);
    const auto cellsAlong = [&](size_t axis, double stride) {
      return std::clamp<uint64_t>(std::llround(static_cast<double>(grid_[axis]) / stride), 1, 192);
    };
    const double stride = std::max(
        std::sqrt(static_cast<double>(grid_[down_] * grid_[across_]) / static_cast<double>(cells)), 2.0);
    height = cellsAlong(down_, stride);
    width = cellsAlong(across_, stride);

    slab_ = plane_;
    if (followsPlanes()) slab_ = withLead(slab_).first;
  }

  size_t height;
  size_t width;
  uint64_t tileHeight() const { return tile_[down_]; }
  uint64_t tileWidth() const { return tile_[across_]; }
  bool followsPlanes() const { return leading_ != down_ && leading_ != across_; }

  Piece pieceAt(size_t cell, ItemReader& reader) {
    Box tile{plane_.start, tile_};
    for (const auto& [axis, at, count] :
         {std::tuple{down_, cell / width, height}, {across_, cell % width, width}}) {
      const uint64_t middle = (2 * at + 1) * grid_[axis] / (2 * count);
      tile.start[axis] = std::min(middle - std::min(middle, tile_[axis] / 2), grid_[axis] - tile_[axis]);
    }
    return pieceOf(tile, reader);
  }

  uint64_t slabBytes() const { return slab_.count() * item_.elementBytes; }
  Piece wholePlane(ItemReader& reader) { return pieceOf(plane_, reader); }

 private:
  Piece pieceOf(const Box& tile, ItemReader& reader) {
    const auto [box, isFromBehind] = withLead(tile);
    Piece piece{0, {box.size[leading_]}, box.size[leading_] - tile.size[leading_], read(box, reader)};
    for (size_t i = leading_ + 1; i < grid_.size(); ++i) {
      if (box.size[i] > 1) piece.size.push_back(box.size[i]);
    }
    const auto step = static_cast<ptrdiff_t>(piece.bytes.size() / piece.size[0]);
    for (auto front = piece.bytes.begin(), back = piece.bytes.end() - step; isFromBehind && front < back;
         front += step, back -= step)
      std::swap_ranges(front, front + step, back);
    return piece;
  }

  // At the array's start, what lies behind leads up to it, backwards.
  std::pair<Box, bool> withLead(Box box) const {
    const uint64_t before = std::min(box.start[leading_], leadSteps_);
    const uint64_t behind = std::min(grid_[leading_] - box.start[leading_] - box.size[leading_], leadSteps_);
    box.size[leading_] += std::max(before, behind);
    if (before >= behind) box.start[leading_] -= before;
    return {box, before < behind};
  }

  std::vector<uint8_t> read(const Box& box, ItemReader& reader) {
    constexpr uint64_t largestSlab = 32 * MiB;
    std::vector<uint8_t> bytes(box.count() * item_.elementBytes);
    if (slabBytes() > largestSlab) {
      reader.read(item_, box, bytes);
      return bytes;
    }
    if (slabValues_.empty()) {
      slabValues_.resize(slabBytes());
      reader.read(item_, slab_, slabValues_);
    }
    copyPart(box, slab_, slabValues_, box, bytes);
    return bytes;
  }

  const FoundItem& item_;
  Dimensions grid_;
  Box plane_;
  size_t down_;
  size_t across_;
  size_t leading_;
  Dimensions tile_;
  uint64_t leadSteps_;
  Box slab_;
  std::vector<uint8_t> slabValues_;
};

}  // namespace

CostsOver::CostsOver(std::span<const RowKey> keys, size_t item, const Slice& slice,
                     const ProbeLimits& limits) {
  const Dataset& dataset = *keys[0].dataset;
  TileCutter cutter(dataset.contents->items[dataset.items[item].index], slice, bytesForASecond(keys));
  width = cutter.width;
  height = cutter.height;
  tileHeight = cutter.tileHeight();
  tileWidth = cutter.tileWidth();
  followsPlanes = cutter.followsPlanes();
  const auto pieceAt = [&](size_t cell, ItemReader& reader) {
    Piece piece = cell < width * height ? cutter.pieceAt(cell, reader) : cutter.wholePlane(reader);
    piece.item = item;
    return piece;
  };
  shares = probe(keys, width * height, width, pieceAt, limits);
  isCoarse = fillFromCoarser(shares, width);
  isFitted = cutter.slabBytes() <= bytesForASecond(keys) / 4;
  if (!isFitted) return;
  const Shares whole = probe(
      keys, 1, 1, [&](size_t /*place*/, ItemReader& reader) { return pieceAt(width * height, reader); },
      limits);
  for (size_t key = 0; key < keys.size(); ++key) fitToMean(shares[key], whole[key][0]);
}

double CostsOver::meanShare(size_t row) const {
  return std::reduce(shares[row].begin(), shares[row].end()) / static_cast<double>(shares[row].size());
}

}  // namespace packscope
