#pragma once

#include "core/explain/error_tally.h"
#include "core/explain/restored_array.h"

namespace packscope {

// A slice of the measured values, which is read once for all the bounds that are tried on it.
struct MeasuredSlice {
  MeasuredSlice(ArrayPtr array, uint64_t number);

  bool hasUnmeasured() const { return rows.measured < slice.values.size(); }  // Those values are NaN.

  ArrayPtr array;
  MeasuredArray::Rows rows;
  Slice slice;
};
using SlicePtr = std::shared_ptr<const MeasuredSlice>;

// What a lossy row does to a slice.
struct SliceChange {
  // What went through the codec: all of the array, as in the row itself, or less for the sake of speed.
  enum class Source { Array, Slice, ThinnedSlice };

  SliceChange(SlicePtr before, const RestoredArray& restored);
  // `was` and `is` are the slice's values, or those of every `step`th row and column.
  SliceChange(SlicePtr before, RowKey row, Source source, double ratio, std::span<const double> was,
              std::vector<double> is, uint64_t step = 1);

  const DatasetItem& item() const { return before->array->item; }

  SlicePtr before;
  RowKey row;
  Source source;
  double ratio;  // Of the array, or else about that of the slice alone. 0 if it is not known.

  uint64_t width;  // Of these two.
  std::vector<double> after;
  std::vector<double> difference;
  ErrorTally errors;
};

}  // namespace packscope
