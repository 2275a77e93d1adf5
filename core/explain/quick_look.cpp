#include "core/explain/quick_look.h"

#include <cmath>

#include "core/datasets/dataset_builder.h"

namespace packscope {
namespace {

// The rest of a twentieth of a second is for comparing and drawing.
constexpr Seconds codecTimeInAFrame{0.022};
constexpr uint64_t fewestValuesInAFrame = 4096;

}  // namespace

// Thinned values are rougher, and would compress worse. So the ratio comes from bands of whole rows.
QuickLook::Excerpt QuickLook::excerptOf(const SlicePtr& slice, uint64_t step) {
  const DatasetItem& item = slice->array->item;
  const uint64_t unit = item.elementBytes;
  const uint64_t height = slice->slice.height;
  const uint64_t width = slice->slice.width;
  Excerpt excerpt{slice, step};
  std::vector<uint8_t> bytes;
  std::vector<Message> messages;
  const auto append = [&](uint64_t first, uint64_t count) {
    const std::span part = std::span(slice->rows.bytes).subspan(first * unit, count * unit);
    bytes.insert(bytes.end(), part.begin(), part.end());
  };
  const auto endMessage = [&](uint64_t rows, uint64_t columns) {
    messages.push_back(
        {rows * columns * unit, item.shapeOf(rows > 1 ? Dimensions{rows, columns} : Dimensions{columns})});
  };

  if (step > 1) {
    for (uint64_t row = 0; row < height; row += step) {
      for (uint64_t column = 0; column < width; column += step) append(row * width + column, 1);
    }
    endMessage((height + step - 1) / step, (width + step - 1) / step);
    excerpt.thinnedValues = slice->array->valuesOf(bytes);
  }
  const uint64_t rows = std::max(height / step / step, std::min<uint64_t>(height, 4));
  const uint64_t bands = step > 1 ? std::clamp<uint64_t>(rows / 16, 1, 8) : 1;
  for (uint64_t band = 0; band < bands; ++band)
    append((band * height / bands + (height - rows) / bands / 2) * width, rows / bands * width);
  endMessage(rows / bands * bands, width);
  excerpt.bytesForRatio = messages.back().bytes * slice->rows.measured / (height * width);

  Dataset dataset = datasetFromMemory(slice->array->dataset->name, bytes, messages);
  dataset.items = {item};
  dataset.items[0].messages = messages.size();
  excerpt.dataset = std::make_shared<const Dataset>(std::move(dataset));
  excerpt.restored = std::make_shared<const SharedBytes>(bytes.size());
  return excerpt;
}

SliceChange QuickLook::lookAtExcerpt(const RowKey& row, Worker& worker, const std::stop_token& stop) {
  const Dataset& dataset = *excerpt_.dataset;
  const FilePlace place = excerpt_.restored->open();
  const auto start = Clock::now();
  const std::vector<uint64_t> sizes =
      worker.restore(row.with(excerpt_.dataset), {0, dataset.measuredBytes}, place, {}, stop);
  lastTime_ = Clock::now() - start;
  lastValues_ = dataset.measuredBytes / dataset.items[0].elementBytes;

  std::vector<uint8_t> bytes(dataset.messages[0].bytes);
  readAt(place.file, place.offset, bytes, dataset.name);
  const bool isThinned = excerpt_.step > 1;
  return {excerpt_.slice,
          row,
          isThinned ? SliceChange::Source::ThinnedSlice : SliceChange::Source::Slice,
          row.spec.steps.spansMessages()
              ? 0
              : static_cast<double>(excerpt_.bytesForRatio) / static_cast<double>(sizes.back()),
          isThinned ? excerpt_.thinnedValues : excerpt_.slice->slice.values,
          excerpt_.slice->array->valuesOf(bytes),
          excerpt_.step};
}

SliceChange QuickLook::look(uint64_t mostValues, const RowKey& row, const SlicePtr& slice, Worker& worker,
                            const std::stop_token& stop) {
  if (slice->array->elements() <= mostValues) {
    const RestoredArray restored = restoreArray(row, slice->array, worker, stop);
    lastTime_ = restored.took;
    lastValues_ = slice->array->elements();
    return {slice, restored};
  }
  const double excess = static_cast<double>(slice->slice.values.size()) /
                        static_cast<double>(std::max(mostValues, fewestValuesInAFrame));
  const auto step = static_cast<uint64_t>(excess > 1 ? std::ceil(std::sqrt(2 * excess)) : 1);
  if (excerpt_.slice != slice || excerpt_.step != step) excerpt_ = excerptOf(slice, step);
  return lookAtExcerpt(row, worker, stop);
}

SliceChange QuickLook::at(const RowKey& row, const SlicePtr& slice, const RestoredArray& known,
                          const std::stop_token& stop) {
  return worker_.run([&](Worker& worker) {
    // That time includes starting a process.
    const double guess = 2 * static_cast<double>(known.array->elements()) * (codecTimeInAFrame / known.took);
    const auto [entry, isFirst] = valuesInAFrame_.try_emplace(row.spec.text, guess);
    double& values = entry->second;
    SliceChange change = look(static_cast<uint64_t>(values), row, slice, worker, stop);
    // It takes more than one odd frame to change the picture's grain.
    const double pace = codecTimeInAFrame / lastTime_;
    if (!isFirst && (pace < 0.8 || pace > 1.25))
      values = std::sqrt(values * std::min(static_cast<double>(lastValues_) * pace, 4 * values));
    return change;
  });
}

}  // namespace packscope
