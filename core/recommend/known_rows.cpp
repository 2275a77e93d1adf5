#include "core/recommend/known_rows.h"

#include <cmath>

#include "core/recommend/as_stored.h"

namespace packscope {

Row withEvenChunks(Row row) {
  const Dataset& dataset = *row.dataset;
  if (row.chunks || !isMeasured(row.status) || countChunks(dataset.messages, row.chunkBytes) > mostChunks)
    return row;
  const auto shareOf = [&](uint64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(dataset.measuredBytes);
  };
  // From the start of the data, so that the rounded sizes add up.
  const auto compressedUpTo = [&](uint64_t offset) {
    return static_cast<uint64_t>(std::llround(shareOf(offset) * static_cast<double>(row.compressedBytes)));
  };
  std::vector<ChunkCost> costs;
  for (const Chunk& chunk : cutIntoChunks(dataset.messages, row.chunkBytes)) {
    costs.push_back({compressedUpTo(chunk.offset + chunk.bytes) - compressedUpTo(chunk.offset),
                     static_cast<float>(shareOf(chunk.bytes) * row.survey.compress),
                     static_cast<float>(shareOf(chunk.bytes) * row.survey.decompress)});
  }
  row.chunks = std::make_shared<const std::vector<ChunkCost>>(std::move(costs));
  return row;
}

Findings findingsAmong(const std::vector<Row>& rows, const DatasetPtr& dataset, const Question& question) {
  Findings found{dataset};
  for (const Row& row : rows) {
    if (!row.isOf(dataset) || row.spec.isPlainCopy()) continue;
    if (row.status == Status::Failed || row.status == Status::Timeout) found.failed.push_back(row);
    if (Row whole = withEvenChunks(row); canSimulate(whole)) found.rows.push_back(std::move(whole));
  }
  if (found.rows.empty()) return found;
  // Raw gets the best of the chunk sizes, so that no codec wins by chunk size alone.
  Workloads workloads(dataset, question.modelled());
  found.rawChunkBytes = std::ranges::min(distinct(found.rows, &Row::chunkBytes), {}, [&](uint64_t bytes) {
    return workloads.rawLane(bytes).seconds.median;
  });
  if (const Row* like = rowLikeStoredMethod(*dataset, found.rows))
    found.storedDecoding = {like->decompressSeconds().median / static_cast<double>(dataset->measuredBytes),
                            like->spec};
  return found;
}

bool canAnswerForFormat(const Findings& findings, const Question& question) {
  if (!question.format) return true;
  const Dataset& dataset = *findings.dataset;
  const bool isCutForIt = !question.format->isFileFormat() || dataset.isTrace() ||
                          dataset.cutting.writtenAs == question.format->format;
  return isCutForIt && (findings.rows.empty() || std::ranges::any_of(findings.rows, [&](const Row& row) {
                          return question.allows(row);
                        }));
}

}  // namespace packscope
