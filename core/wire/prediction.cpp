#include "core/wire/prediction.h"

#include <algorithm>

#include "core/transfer/simulation.h"

namespace packscope::wire {

double predictSeconds(const Script& script, const Row* row, const MeasuredLink& measured,
                      const Hello& hello) {
  Workload workload;
  script.forEachBurst([&](const Script::Burst& burst, size_t first) {
    workload.steps.push_back({.kind = burst.kind, .firstChunk = first, .count = burst.count});
  });
  for (const Script::Piece& piece : script.pieces)
    workload.chunkBytes.push_back(static_cast<double>(piece.bytes));
  const Coding coding = row ? codingOf(*row, workload) : rawCoding(workload);
  const unsigned threads =
      measured.sharedCores ? std::clamp(measured.sharedCores / 2, 1U, hello.threads) : hello.threads;
  const double seconds =
      simulateRemote(workload, coding, {measured.link, findBus("none"), false, threads, hello.schedule});
  if (measured.sharedCores != 1) return seconds;
  double codecSeconds = 0;  // Both ends take turns on the one core.
  for (const CodedChunk& chunk : coding.chunks)
    codecSeconds += chunk.compressSeconds + chunk.decompressSeconds;
  return std::max(seconds, codecSeconds);
}

}  // namespace packscope::wire
