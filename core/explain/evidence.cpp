#include "core/explain/evidence.h"

#include <cmath>
#include <cstring>

#include "core/base/error.h"

namespace packscope {
namespace {

size_t segmentLengthFor(const MeasuredArray& array) {
  constexpr uint64_t enoughSlices = 16;
  SegmentLength length;
  const uint64_t step = std::max<uint64_t>(array.slices() / enoughSlices, 1);
  for (uint64_t slice = step / 2; slice < array.slices(); slice += step) {
    const MeasuredArray::Rows rows = array.read(slice);
    length.take(array.valuesOf(rows.bytes), rows.width);
  }
  return length.chosen();
}

// The standard deviation of those that are not NaN, in units that keep its square within a double.
double deviationOf(std::span<const double> values, double unit) {
  const auto first = std::ranges::find_if(values, [](double value) { return !std::isnan(value); });
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const double value : std::span(first, values.end())) {
    if (std::isnan(value)) continue;
    const double distance = (value - *first) / unit;
    ++count;
    sum += distance;
    squares += distance * distance;
  }
  return std::sqrt(std::max(squares - sum * sum / count, 0.0) / count);
}

// Of the elements that have no error, since they are missing before or after, those that have changed.
uint64_t countLost(std::span<const double> errors, std::span<const uint8_t> before,
                   std::span<const uint8_t> after) {
  const size_t width = before.size() / errors.size();
  uint64_t lost = 0;
  for (size_t i = 0; i < errors.size(); ++i)
    lost += std::isnan(errors[i]) && std::memcmp(&before[i * width], &after[i * width], width) != 0;
  return lost;
}

}  // namespace

std::vector<double> errorsOf(std::span<const double> before, std::vector<double> after) {
  for (size_t i = 0; i < after.size(); ++i) after[i] -= before[i];
  return after;
}

ArrayEvidence::ArrayEvidence(const RestoredArray& restored, const std::stop_token& stop)
    : row(restored.row),
      place(restored.array->place),
      isSample(restored.array->isSample()),
      ratio(restored.ratio),
      errors(restored.bound()),
      suggested(*restored.array) {
  const MeasuredArray& array = *restored.array;
  SpectrumMeter meter(segmentLengthFor(array));
  // A few values, as at a sample's edge, can lie close together by chance.
  constexpr uint64_t enoughValues = 16;
  std::pair<bool, double> worstSoFar{};
  for (uint64_t slice = 0; slice < array.slices(); ++slice) {
    if (stop.stop_requested()) throw Error("comparing the values was stopped");
    const MeasuredArray::Rows rows = array.read(slice);
    const std::vector<double> before = array.valuesOf(rows.bytes);
    const std::vector<uint8_t> after = restored.read(slice).bytes;
    const std::vector<double> moves = errorsOf(before, array.valuesOf(after));
    meter.take(before, moves, rows.width);
    ErrorTally here(errors.bound);
    here.take(moves);
    errors.add(here);
    if (here.values < moves.size()) lostValues += countLost(moves, rows.bytes, after);
    const double unit = here.rms() > 0 ? here.rms() : 1;
    const double deviation = deviationOf(before, unit);
    const double share = sliceShares.emplace_back(deviation > 0 ? here.rms() / unit / deviation : NAN);
    if (const std::pair badness(here.values >= enoughValues, share); share > 0 && badness > worstSoFar) {
      worstSoFar = badness;
      worst = {slice, {}, share};
    }
  }
  if (worst) worst->position = array.locate(worst->number).position;
  spectrum = meter.spectrum();
}

std::vector<ArrayEvidence> evidenceOf(const RowKey& row, std::span<const ArrayPlace> places,
                                      const std::stop_token& stop) {
  std::vector<ArrayEvidence> all(places.size());
  restoreArrays(row, places, stop, [&](size_t i, const RestoredArray& one) { all[i] = {one, stop}; });
  return all;
}

}  // namespace packscope
