#pragma once

#include "codecs/filters/limits.h"
#include "core/analysis/slice.h"
#include "core/datasets/dataset.h"

namespace packscope {

// Where an item lies among its dataset's items, messages and measured bytes.
struct ArrayPlace {
  size_t item = 0;
  size_t message = 0;
  uint64_t offset = 0;
};

// Those with measured floats that a bound may move, the largest first. A saved run has none.
std::vector<ArrayPlace> largestArraysOf(const Dataset& dataset, size_t most = SIZE_MAX);

// The measured floats of an item, however it is cut and sampled, as slices: its planes, tiles of large ones,
// or stretches of an array without planes.
class MeasuredArray {
 public:
  MeasuredArray(DatasetPtr dataset, ArrayPlace place);

  const DatasetPtr dataset;
  const ArrayPlace place;
  const DatasetItem item;

  uint64_t elements() const { return elements_; }  // That are measured.
  bool isSample() const { return dataset->isSample() && elements_ * item.elementBytes < item.bytes; }

  uint64_t slices() const;  // That are at least partly measured.
  // From the middle on, since a volume's outer planes are often empty, the first that a sample has most of.
  uint64_t usualSlice() const;
  // With its place, but no values.
  Slice locate(uint64_t slice) const;

  // A slice's elements, row by row. Those that are not measured are NaN.
  struct Rows {
    std::vector<uint8_t> bytes;
    uint64_t width = 0;
    uint64_t measured = 0;
  };
  Rows read(uint64_t slice) const { return read(slice, original_); }
  // From another version of the item's measured bytes.
  Rows read(uint64_t slice, const FilePlace& version) const;

  // What is missing or an outlier becomes NaN.
  std::vector<double> valuesOf(std::span<const uint8_t> elements) const;

 private:
  Box boxOf(uint64_t slice) const;

  FilePlace original_;
  filters::RankLimits limits_;
  bool isZeroAValue_;
  Dimensions grid_;
  Dimensions tile_;
  Dimensions tiles_;
  std::optional<size_t> down_;
  size_t across_ = 0;
  uint64_t elements_ = 0;
  std::vector<std::pair<Box, uint64_t>> boxes_;  // Each with the elements that lie before it.
  std::vector<std::pair<uint64_t, uint64_t>>
      sampled_;  // The tiles that a sample meets, and its elements there.
};

using ArrayPtr = std::shared_ptr<const MeasuredArray>;

}  // namespace packscope
