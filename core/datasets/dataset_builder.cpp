#include "core/datasets/dataset_builder.h"

#include <algorithm>
#include <cstring>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/units.h"
#include "core/os/host.h"

namespace packscope {

DatasetBuilder::DatasetBuilder(uint64_t totalBytes, uint64_t sampleBytes) : sample_(totalBytes, sampleBytes) {
  if (sample_.bytes() > thisMachine().memoryBytes / 2) {
    throw Error(
        "{} of data is more than half of this machine's memory; measure a sample of it, or one plain file",
        formatBytes(static_cast<double>(sample_.bytes())));
  }
  if (SharedBytes::bytesHeld() + sample_.bytes() > thisMachine().memoryBytes / 4 * 3) {
    throw Error(
        "the inputs together would fill more than three quarters of this machine's memory; take smaller "
        "samples");
  }
  dataset_.totalBytes = totalBytes;
  dataset_.measuredBytes = sample_.bytes();
  dataset_.copy = std::make_shared<const SharedBytes>(sample_.bytes());
  const FilePlace place = dataset_.open();
  mapping_ = Mapping::writable(place.file, sample_.bytes(), place.offset);
}

template <class Copy>
void DatasetBuilder::take(uint64_t bytes, Copy copy) {
  for (const Extent& part : sample_.within({fed_, bytes})) {
    copy(part.offset - fed_, mapping_.bytes().subspan(kept_, part.bytes));
    kept_ += part.bytes;
  }
  fed_ += bytes;
}

void DatasetBuilder::feed(std::span<const uint8_t> bytes) {
  take(bytes.size(),
       [&](uint64_t from, std::span<uint8_t> into) { std::memcpy(into.data(), &bytes[from], into.size()); });
}

void DatasetBuilder::feed(const InputFile& file, Extent extent) {
  take(extent.bytes, [&](uint64_t from, std::span<uint8_t> into) { file.read(extent.offset + from, into); });
}

void DatasetBuilder::feedSwapped(const InputFile& file, Extent extent, size_t elementBytes) {
  std::vector<uint8_t> block;
  take(extent.bytes, [&](uint64_t from, std::span<uint8_t> into) {
    while (!into.empty()) {
      // A window of the sample may start or end inside an element.
      const size_t lead = from % elementBytes;
      const size_t bytes = std::min<size_t>(into.size(), MiB);
      block.resize((lead + bytes + elementBytes - 1) / elementBytes * elementBytes);
      file.read(extent.offset + from - lead, block);
      for (size_t i = 0; i < block.size(); i += elementBytes)
        std::reverse(&block[i], &block[i] + elementBytes);
      std::memcpy(into.data(), &block[lead], bytes);
      into = into.subspan(bytes);
      from += bytes;
    }
  });
}

bool DatasetBuilder::skipIfUnsampled(uint64_t bytes) {
  if (sample_.bytesWithin({fed_, bytes})) return false;
  fed_ += bytes;
  return true;
}

Dataset DatasetBuilder::finish(const std::vector<Message>& messages) {
  uint64_t offset = 0;
  for (const Message& message : messages) {
    if (const uint64_t kept = sample_.bytesWithin({offset, message.bytes}))
      dataset_.messages.push_back({kept, message.shape});
    offset += message.bytes;
  }
  dataset_.hash = xxh3(mapping_.bytes());
  return std::move(dataset_);
}

Dataset datasetInPlace(const InputFile& file, packscope_shape shape, const std::stop_token& stop) {
  Dataset dataset;
  dataset.totalBytes = dataset.measuredBytes = file.size();
  dataset.messages = {{file.size(), shape}};
  std::vector<uint8_t> piece(MiB);
  uint64_t offset = 0;
  dataset.hash = xxh3OfPieces([&] {
    if (stop.stop_requested()) throw Error("reading the data was stopped");
    piece.resize(std::min<uint64_t>(piece.size(), file.size() - offset));
    file.read(std::exchange(offset, offset + piece.size()), piece);
    return std::span<const uint8_t>(piece);
  });
  dataset.isInPlace = true;
  return dataset;
}

Dataset datasetFromMemory(std::string name, std::span<const uint8_t> bytes,
                          const std::vector<Message>& messages) {
  DatasetBuilder builder(bytes.size(), bytes.size());
  builder.feed(bytes);
  Dataset dataset = builder.finish(messages);
  dataset.title = dataset.name = std::move(name);
  return dataset;
}

}  // namespace packscope
