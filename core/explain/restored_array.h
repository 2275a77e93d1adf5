#pragma once

#include <stop_token>

#include "core/explain/measured_array.h"
#include "core/results/row_key.h"

namespace packscope {

class Worker;

// The measured floats of an item, as they come back from a row's codec.
struct RestoredArray {
  RowKey row;
  ArrayPtr array;
  std::shared_ptr<const SharedBytes> bytes;
  uint64_t offset = 0;
  double ratio = 0;  // Of this item. 0 if one of the row's steps ties it to other messages.
  Seconds took{};

  double bound() const { return row.bound.forItem(array->item); }  // In the item's unit.
  MeasuredArray::Rows read(uint64_t slice) const;
};

// Several arrays go through the codec together, and `visit` gets each with its index, on a few threads. This
// takes as long as the codec does. It throws an Error, after a stop too.
void restoreArrays(const RowKey& row, std::span<const ArrayPlace> places, const std::stop_token& stop,
                   const std::function<void(size_t, const RestoredArray&)>& visit);
RestoredArray restoreArray(const RowKey& row, const ArrayPtr& array, Worker& worker,
                           const std::stop_token& stop);
RestoredArray restoreArray(const RowKey& row, const ArrayPtr& array, const std::stop_token& stop);

}  // namespace packscope
