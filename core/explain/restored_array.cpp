#include "core/explain/restored_array.h"

#include <numeric>

#include "core/os/parallel.h"
#include "core/worker/worker.h"

namespace packscope {
namespace {

// The items from one to another, back from the codec.
class RestoredItems {
 public:
  RestoredItems(const RowKey& row, ArrayPlace first, ArrayPlace last, Worker& worker,
                const std::stop_token& stop)
      : row_(row), first_(first) {
    const auto start = Clock::now();
    const Extent extent{first.offset,
                        last.offset + row.dataset->items[last.item].measuredBytes - first.offset};
    bytes_ = std::make_shared<const SharedBytes>(extent.bytes);
    sizes_ = worker.restore(row, extent, bytes_->open(), {}, stop);
    took_ = Clock::now() - start;
  }

  RestoredArray of(const ArrayPtr& array) const {
    const std::span sizes =
        std::span(sizes_).subspan(array->place.message - first_.message, array->item.messages);
    const auto ratio = static_cast<double>(array->elements() * array->item.elementBytes) /
                       static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    return {
        row_, array, bytes_, array->place.offset - first_.offset, row_.spec.steps.spansMessages() ? 0 : ratio,
        took_};
  }

 private:
  const RowKey& row_;
  ArrayPlace first_;
  std::shared_ptr<const SharedBytes> bytes_;
  std::vector<uint64_t> sizes_;
  Seconds took_{};
};

}  // namespace

MeasuredArray::Rows RestoredArray::read(uint64_t slice) const {
  FilePlace place = bytes->open();
  place.offset += offset;
  return array->read(slice, place);
}

void restoreArrays(const RowKey& row, std::span<const ArrayPlace> places, const std::stop_token& stop,
                   const std::function<void(size_t, const RestoredArray&)>& visit) {
  if (places.empty()) return;
  Worker worker;
  const auto ends = std::ranges::minmax(places, {}, &ArrayPlace::item);
  const RestoredItems items(row, ends.min, ends.max, worker, stop);
  worker.renew();
  inParallel(places.size(), [&](size_t i) {
    visit(i, items.of(std::make_shared<const MeasuredArray>(row.dataset, places[i])));
  });
}

RestoredArray restoreArray(const RowKey& row, const ArrayPtr& array, Worker& worker,
                           const std::stop_token& stop) {
  return RestoredItems(row, array->place, array->place, worker, stop).of(array);
}

RestoredArray restoreArray(const RowKey& row, const ArrayPtr& array, const std::stop_token& stop) {
  Worker worker;
  return restoreArray(row, array, worker, stop);
}

}  // namespace packscope
