#pragma once

#include "core/items/item.h"
#include "core/os/descriptor.h"

// The boxes in which an array is read, when its chunks are to get another shape.
namespace packscope {

// What has to be read whole: its stored chunk, or else a few rows.
Dimensions grainOf(const ListedItem& item);

// The cells of a shape that hold any written chunk, in order.
class DataCells {
 public:
  DataCells(const ListedItem& item, Dimensions cell);

  uint64_t count() const { return ends_.empty() ? 0 : ends_.back(); }
  uint64_t elements() const;
  uint64_t bytesOfCell() const { return bytesOfCell_; }
  const Dimensions& cell() const { return cell_; }
  Box operator[](uint64_t index) const;
  bool contains(const Dimensions& position) const;

 private:
  Dimensions grid_;
  Dimensions cell_;
  Dimensions across_;
  uint64_t bytesOfCell_;
  std::vector<ChunkRun> runs_;
  std::vector<uint64_t> ends_;  // The count up to each run's end.
};

// Whole new chunks that are compressed together. Where those cut across the stored ones, the array first goes
// to a scratch file in pieces of the shape `staged`, so that no chunk is decoded many times.
struct PieceShapes {
  PieceShapes(const ListedItem& item, const Dimensions& chunk);

  Dimensions coded;
  Dimensions staged{};
};

// An array on a disk, where each overlap of the two kinds of piece lies unbroken. Any thread may use it.
class Staging {
 public:
  Staging(Descriptor file, const ListedItem& item, PieceShapes shapes)
      : file_(std::move(file)), grid_(item.grid()), unit_(item.gridUnitBytes()), shapes_(std::move(shapes)) {}

  // A piece of the staged shape goes in, and one of the coded shape comes out. They throw Error.
  void put(const Box& piece, std::span<const uint8_t> values, std::vector<uint8_t>& spare) const;
  void take(const Box& piece, std::span<uint8_t> values, std::vector<uint8_t>& spare) const;

 private:
  uint64_t offsetOf(const Box& overlap) const;

  Descriptor file_;
  Dimensions grid_;
  uint64_t unit_;
  PieceShapes shapes_;
};

}  // namespace packscope
