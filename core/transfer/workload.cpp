#include "core/transfer/workload.h"

#include <algorithm>

namespace packscope {

Workload workloadOf(const Dataset& dataset, uint64_t chunkBytes) {
  Workload workload;
  if (countChunks(dataset.messages, chunkBytes) > mostChunks)
    chunkBytes = 0;  // No codec was measured either.
  for (const Chunk& chunk : cutIntoChunks(dataset.messages, chunkBytes))
    workload.chunkBytes.push_back(static_cast<double>(chunk.bytes));
  if (!dataset.isTrace()) {
    workload.steps = {{.kind = Step::Kind::Upload,
                       .count = workload.chunkBytes.size(),
                       .bytes = static_cast<double>(dataset.measuredBytes)}};
    return workload;
  }

  // A recorded gap is the application's own time and what the call cost on the recording's bus.
  const Bus& bus = h100Bus();
  Step step;
  for (const Call& call : dataset.calls) {
    const auto bytes = static_cast<double>(call.bytes);
    const double cost = call.kind == CallKind::Launch ? bus.launchSeconds
                        : call.bytes                  ? bus.copySeconds + bytes / bus.pinnedBytesPerSecond
                                                      : 0;
    step.applicationSeconds += std::max(0.0, call.gapSeconds - cost);
    if (call.kind == CallKind::Launch) {
      ++step.launches;
      continue;
    }
    step.kind = call.kind == CallKind::Sync           ? Step::Kind::Sync
                : call.kind == CallKind::HostToDevice ? Step::Kind::Upload
                                                      : Step::Kind::Download;
    step.count = countChunks(call.bytes, chunkBytes);
    step.bytes = bytes;
    workload.steps.push_back(step);
    step = {.firstChunk = step.firstChunk + step.count};
  }
  workload.steps.push_back(step);
  return workload;
}

Coding rawCoding(const Workload& workload) {
  Coding coding(workload.chunkBytes.size());
  std::ranges::transform(workload.chunkBytes, coding.begin(), [](double bytes) { return CodedChunk{bytes}; });
  return coding;
}

Coding codingOf(const Row& row, const Workload& workload) {
  Timing least{1e-15, 1e-15};
  for (const ChunkCost& cost : *row.chunks) {
    least.compress += cost.compressSeconds;
    least.decompress += cost.decompressSeconds;
  }
  const Timing scale{row.compressSeconds().median / least.compress,
                     row.decompressSeconds().median / least.decompress};
  Coding coding = rawCoding(workload);
  for (size_t i = 0; i < coding.size(); ++i) {
    const ChunkCost& cost = row.chunks->at(i);
    coding[i].compressSeconds = cost.compressSeconds * scale.compress;
    if (static_cast<double>(cost.compressedBytes) >= coding[i].wireBytes) continue;
    coding[i].wireBytes = static_cast<double>(cost.compressedBytes);
    coding[i].decompressSeconds = cost.decompressSeconds * scale.decompress;
  }
  return coding;
}

bool canSimulate(const Row& row) { return isMeasured(row.status) && row.chunks; }

}  // namespace packscope
