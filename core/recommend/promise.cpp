#include "core/recommend/promise.h"

#include <cmath>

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
