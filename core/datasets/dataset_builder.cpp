#include "core/datasets/dataset_builder.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/units.h"
#include "core/reading/forecast.h"

namespace packscope {

DatasetBuilder::DatasetBuilder(uint64_t mostBytes) {
  dataset_.copy = std::make_shared<const SharedBytes>(mostBytes);
  const FilePlace place = dataset_.open();
  mapping_ = Mapping::writable(place.file, mostBytes, place.offset);
}

std::span<uint8_t> DatasetBuilder::append(uint64_t bytes) {
  if (bytes > mapping_.bytes().size() - size()) throw Error("it holds more than its headers say");
  return mapping_.bytes().subspan(std::exchange(dataset_.measuredBytes, size() + bytes), bytes);
}

uint64_t DatasetBuilder::hashFrom(uint64_t offset) const {
  return xxh3(mapping_.bytes().first(size()).subspan(offset));
}

Dataset DatasetBuilder::finish(std::vector<Message> messages, uint64_t totalBytes) {
  dataset_.messages = std::move(messages);
  dataset_.totalBytes = totalBytes;
  dataset_.hash = hashFrom(0);
  return std::move(dataset_);
}

Dataset datasetInPlace(const InputFile& file, Shape shape, const std::stop_token& stop,
                       const TimeSlot& time) {
  Dataset dataset;
  dataset.totalBytes = dataset.measuredBytes = file.size();
  dataset.messages = {{file.size(), shape}};
  std::vector<uint8_t> piece(MiB);
  uint64_t offset = 0;
  Forecast forecast(time, file.size());
  dataset.hash = xxh3OfPieces([&] {
    if (stop.stop_requested()) throw Error("reading the data was stopped");
    piece.resize(std::min<uint64_t>(piece.size(), file.size() - offset));
    file.read(std::exchange(offset, offset + piece.size()), piece);
    forecast.noteDone(piece.size());
    return std::span<const uint8_t>(piece);
  });
  dataset.isInPlace = true;
  return dataset;
}

Dataset datasetFromMemory(std::string name, std::span<const uint8_t> bytes, std::vector<Message> messages) {
  DatasetBuilder builder(bytes.size());
  std::ranges::copy(bytes, builder.append(bytes.size()).begin());
  std::erase_if(messages, [](const Message& message) { return message.bytes == 0; });
  Dataset dataset = builder.finish(std::move(messages), bytes.size());
  dataset.title = dataset.name = std::move(name);
  return dataset;
}

}  // namespace packscope
