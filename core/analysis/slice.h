#pragma once

#include "core/reading/contents.h"

namespace packscope {

// The rows or the columns of a slice.
struct SliceAxis {
  size_t dimension = 0;  // Of the item.
  std::string name{};    // Empty if the file gives none.
  std::string unit{};
  std::vector<double> values{};  // One for each element along it, rising or falling. Or none.
  ItemAxis::Heading heading = ItemAxis::Heading::Unknown;
  double step = 1;  // The elements that each of the slice's values stands for. Above 1 if it is thinned.
};

// A plane of an array: across its last two dimensions that are longer than a pixel's channels.
struct Slice {
  static constexpr uint64_t longestSide = 2048;

  Slice() = default;
  // Of an array with planes. `number` counts through the other dimensions. A plane with a longer side than
  // `longestSide` is thinned. Throws an Error.
  Slice(const Contents& contents, size_t itemIndex, uint64_t number, const ReaderLimits& limits = {});

  // 0 unless it holds numbers, and has two dimensions above 1.
  static uint64_t planesOf(const Item& item);
  // The dimensions of a plane's rows and of its columns.
  static std::optional<std::pair<size_t, size_t>> axesOf(const Dimensions& dimensions);

  // Sets all but the values, for a box of the item's grid, whose dimensions `down` and `across` are too.
  // The coordinates are read from `contents`, in which the item has `itemIndex`, unless that is null.
  void locate(const Contents* contents, const Item& item, const Box& onGrid, std::optional<size_t> down,
              size_t across);
  // From `height` times `width` elements in the item's own order.
  void takeValues(const Item& item, std::span<const uint8_t> bytes, const Packing& packing = {});

  size_t itemIndex = 0;
  uint64_t number = 0;
  Box box;               // What it covers, in the dimensions that users see.
  std::string position;  // "time = 3, lev = 850 hPa", or else "[3, 9, :, :]"
  SliceAxis rows;
  SliceAxis columns;

  // Where it starts in the file's array, of which the item may be a region.
  uint64_t top = 0;
  uint64_t left = 0;
  uint64_t height = 0;
  uint64_t width = 0;
  std::vector<double> values;  // Row by row. A fill value is NaN.
  std::string unit;

  // All but the outermost percent of the finite values on either side lie between these.
  double low = 0;
  double high = 0;
};

}  // namespace packscope
