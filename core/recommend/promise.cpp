#include "core/recommend/promise.h"

#include <cmath>

#include "core/datasets/dataset_builder.h"

namespace packscope {
namespace {

double measuredShareOf(const Dataset& dataset) {
  return static_cast<double>(dataset.measuredBytes) / static_cast<double>(dataset.totalBytes);
}

}  // namespace

bool canPromise(const Question& question, const Dataset& dataset) {
  return dataset.rewriting && question.format && question.format->format == dataset.cutting.writtenAs;
}

uint64_t promisedBytesOf(const Question& question, const Dataset& dataset, const std::optional<Row>& row) {
  const uint64_t framingBytes = dataset.rewriting->framingBytes;
  if (!row) return framingBytes + dataset.totalBytes;
  const ChunkFraming framing = chunkFramingOf(recipeRequestOf({*row}), *question.format);
  const std::vector<Chunk> chunks = cutIntoChunks(dataset.messages, row->chunkBytes);
  uint64_t bytes = 0;
  for (size_t i = 0; i < chunks.size(); ++i) {
    const uint64_t compressed = row->chunks->at(i).compressedBytes;
    bytes += (framing.storesRaw ? std::min(compressed, chunks[i].bytes) : compressed) + framing.bytes;
  }
  return framingBytes + std::llround(static_cast<double>(bytes) / measuredShareOf(dataset));
}

DatasetPtr inWrittenByteOrder(const Question& question, const RowKey& key) {
  const Dataset& dataset = *key.dataset;
  const auto isBigEndian = [](const Item& item) {
    return item.storedAs.find("big-endian") != std::string::npos;
  };
  const std::string& source = dataset.rewriting->source;
  if (source == "npy" || source == "netcdf3" || !dataset.hasBytes() ||
      std::ranges::none_of(dataset.items, isBigEndian) ||
      !chunkFramingOf(recipeRequestOf({key}), *question.format).keepsByteOrder)
    return nullptr;
  DatasetBuilder builder(dataset.measuredBytes);
  for (const DatasetItem& item : dataset.items) {
    const uint64_t offset = builder.size();
    const std::span<uint8_t> bytes = builder.append(item.measuredBytes);
    dataset.read(offset, bytes);
    if (isBigEndian(item)) swapWords(bytes, item.elementBytes / (item.type.starts_with("complex") ? 2 : 1));
  }
  const Dataset bytes = builder.finish({}, dataset.totalBytes);
  Dataset swapped = dataset;
  swapped.copy = bytes.copy;
  swapped.hash = bytes.hash;
  return std::make_shared<const Dataset>(std::move(swapped));
}

Lane inFilesOf(uint64_t bytes, Lane lane, const Study& study) {
  const double wireBytes = static_cast<double>(bytes) * measuredShareOf(*study.dataset);
  Coding coding = *lane.coding;
  for (CodedChunk& chunk : coding.chunks) chunk.wireBytes *= wireBytes / lane.wireBytes;
  lane.coding = std::make_shared<const Coding>(std::move(coding));
  lane.wireBytes = wireBytes;
  const Estimate before = std::exchange(lane.seconds, lane.secondsOn(study.route));
  lane.seconds.least = before.least * lane.seconds.median / before.median;
  return lane;
}

}  // namespace packscope
