#include "core/explain/slice_change.h"

#include "core/explain/evidence.h"

namespace packscope {

MeasuredSlice::MeasuredSlice(ArrayPtr whole, uint64_t number)
    : array(std::move(whole)), rows(array->read(number)), slice(array->locate(number)) {
  // Markers and outliers would take up the whole scale of colours, and the array knows them best.
  const std::vector<double> values = array->valuesOf(rows.bytes);
  slice.takeValues({.type = "float64", .elementBytes = sizeof(double)},
                   {reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(double)});
}

SliceChange::SliceChange(SlicePtr slice, const RestoredArray& restored)
    : SliceChange(slice, restored.row, Source::Array, restored.ratio, slice->slice.values,
                  slice->array->valuesOf(restored.read(slice->slice.number).bytes)) {}

SliceChange::SliceChange(SlicePtr slice, RowKey key, Source from, double itsRatio,
                         std::span<const double> was, std::vector<double> is, uint64_t step)
    : before(std::move(slice)),
      row(std::move(key)),
      source(from),
      ratio(itsRatio),
      width((before->slice.width + step - 1) / step),
      after(std::move(is)),
      difference(errorsOf(was, after)),
      errors(row.bound.forItem(item())) {
  errors.take(difference);
}

}  // namespace packscope
