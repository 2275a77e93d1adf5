#pragma once

#include "core/analysis/slice.h"
#include "core/results/row_key.h"

namespace packscope {

// What a lossy row does to a slice of the measured bytes: a plane, a tile of a large one, or a stretch of an
// array without planes.
struct SliceChange {
  // Gives a stretch of the row's measured bytes as they come back.
  using Restore = std::function<std::vector<uint8_t>(uint64_t offset, uint64_t bytes)>;
  static constexpr uint64_t mostAskedFor = 64 * MiB;

  // `item` is among the dataset's, and has floats. By default it takes a slice near the middle. What
  // `earlier` has restored is used again. Throws what `restore` does.
  SliceChange(RowKey row, size_t item, std::optional<uint64_t> number, const SliceChange* earlier,
              const Restore& restore);

  // The items with measured floats, the largest first. A saved run has none.
  static std::vector<size_t> largestArraysOf(const Dataset& dataset, size_t most);

  RowKey row;
  size_t item;
  uint64_t count = 0;  // Of the item's slices, those that are at least partly measured.
  double bound = 0;    // In the item's unit.

  Slice before;
  Slice after;
  std::vector<double> difference;
  bool hasUnmeasured = false;  // Those values are NaN.
  double largestDifference = 0;
  // Of the finite values of both.
  double least = 0;
  double most = 0;

 private:
  // Restoring a few bytes can take as long as restoring their whole message.
  struct Page {
    uint64_t start;
    std::vector<uint8_t> before;
    std::vector<uint8_t> after;
  };

  void read(const Box& box, const Restore& restore, std::span<uint8_t> was, std::span<uint8_t> is);
  void compare();

  std::shared_ptr<const Page> page_;
};

}  // namespace packscope
