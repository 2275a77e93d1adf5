#include "core/recommend/projection.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "core/datasets/dataset_builder.h"

namespace packscope {

DatasetPtr screeningSample(const DatasetPtr& dataset) {
  constexpr uint64_t pieces = 16;
  constexpr uint64_t pieceBytes = 32 * KiB;
  const uint64_t stride = dataset->measuredBytes / pieces;
  if (stride < 2 * pieceBytes) return dataset;
  std::vector<uint8_t> bytes;
  std::vector<Message> messages;
  MessageCursor cursor(dataset->messages);
  for (uint64_t i = 0; i < pieces; ++i) {
    // Uneven steps keep the pieces from falling in step with data that repeats.
    const double within = std::fmod(static_cast<double>(i + 1) * std::numbers::phi, 1.0);
    const uint64_t at = i * stride + static_cast<uint64_t>(within * static_cast<double>(stride));
    const Message* message = &cursor.moveTo(at);
    uint64_t size = std::min(pieceBytes, message->bytes);
    const uint64_t start = cursor.start() + std::min(at - cursor.start(), message->bytes - size) / 8 * 8;
    messages.push_back({size, message->shape});
    // One line is too little to go by.
    while (!dataset->cutting.isWhole() && message != &dataset->messages.back() &&
           size + (++message)->bytes <= pieceBytes)
      size += messages.emplace_back(*message).bytes;
    bytes.resize(bytes.size() + size);
    dataset->read(start, std::span(bytes).last(size));
  }
  return std::make_shared<const Dataset>(datasetFromMemory(dataset->name, bytes, messages));
}

Workload thinned(const Workload& workload) {
  if (workload.excerpt.empty()) return workload;
  Workload thin{workload.excerpt, {}};
  for (Step& step : thin.steps) {
    const auto chunks = std::span(workload.chunkBytes)
                            .subspan(std::exchange(step.firstChunk, thin.chunkBytes.size()), step.count);
    thin.chunkBytes.insert(thin.chunkBytes.end(), chunks.begin(), chunks.end());
  }
  return thin;
}

double projectedSeconds(const Row& row, const Workload& workload, const Route& route) {
  const std::vector<Chunk> chunks = cutIntoChunks(row.dataset->messages, row.chunkBytes);
  CodedChunk sum;
  for (size_t i = 0; i < chunks.size(); ++i) {
    const ChunkCost& cost = row.chunks->at(i);
    sum.wireBytes += static_cast<double>(std::min(cost.compressedBytes, chunks[i].bytes));
    sum.compressSeconds += cost.compressSeconds;
    if (cost.compressedBytes < chunks[i].bytes) sum.decompressSeconds += cost.decompressSeconds;
  }
  Coding coding;
  for (const double bytes : workload.chunkBytes) {
    const double share = bytes / static_cast<double>(row.dataset->measuredBytes);
    coding.chunks.push_back(
        {sum.wireBytes * share, sum.compressSeconds * share, sum.decompressSeconds * share});
  }
  return simulateRemote(workload, coding, route.forCodec());
}

}  // namespace packscope
