#include "core/transfer/workload.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/error.h"

namespace packscope {
namespace {

// Of all its threads together.
Timing threadSecondsOf(const Row& row) {
  return {row.compressSeconds().median * row.contextsAtOnce,
          row.decompressSeconds().median * row.contextsAtOnce};
}

// Evenly spread stretches, and every copy that is too large to be left to chance.
std::vector<Step> excerptOf(const std::vector<Step>& steps, size_t stretches = 50,
                            size_t stretchSteps = 200) {
  if (steps.size() < 2 * stretches * stretchSteps) return {};
  double allBytes = 0;
  for (const Step& step : steps) allBytes += step.bytes;
  const auto isLarge = [&](const Step& step) {
    return step.bytes > 5 * allBytes / static_cast<double>(stretches * stretchSteps);
  };
  std::vector<Step> excerpt;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (isLarge(steps[i]) || i % (steps.size() / stretches + 1) < stretchSteps) excerpt.push_back(steps[i]);
  }
  const auto countSmall = [&](const std::vector<Step>& some) {
    return static_cast<double>(std::ssize(some) - std::ranges::count_if(some, isLarge));
  };
  const double weight = countSmall(steps) / countSmall(excerpt);
  for (Step& step : excerpt) step.weight = isLarge(step) ? 1 : weight;
  return excerpt;
}

Workload asOneUpload(const Dataset& dataset, std::vector<double> chunkBytes) {
  const Step upload{.kind = Step::Kind::Upload,
                    .count = chunkBytes.size(),
                    .bytes = static_cast<double>(dataset.measuredBytes)};
  return {{upload}, std::move(chunkBytes)};
}

}  // namespace

void checkCanBeSimulated(const Dataset& dataset) {
  if (!dataset.hasFewMessages()) {
    throw Error(
        "{} has more than the limit of {} messages for a transfer; put lines in batches, or take a smaller "
        "sample",
        dataset.name, formatCount(mostChunks));
  }
}

Workload workloadOf(const Dataset& dataset, uint64_t chunkBytes) {
  checkCanBeSimulated(dataset);
  Workload workload;
  if (countChunks(dataset.messages, chunkBytes) > mostChunks)
    chunkBytes = 0;  // No codec was measured either.
  for (const Chunk& chunk : cutIntoChunks(dataset.messages, chunkBytes))
    workload.chunkBytes.push_back(static_cast<double>(chunk.bytes));
  if (!dataset.isTrace()) return asOneUpload(dataset, std::move(workload.chunkBytes));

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
  workload.excerpt = excerptOf(workload.steps);
  return workload;
}

Workload workloadOf(const Dataset& dataset, uint64_t chunkBytes, const Route& route) {
  Workload workload = workloadOf(dataset, chunkBytes);
  if (route.isOneWay) workload = asOneUpload(dataset, std::move(workload.chunkBytes));
  if (route.bus.hasGpu()) return workload;
  std::vector<Step> steps;
  const auto afterUpload = [&] { return !steps.empty() && steps.back().kind == Step::Kind::Upload; };
  for (const Step& step : workload.steps) {
    if (step.kind == Step::Kind::End || (step.kind == Step::Kind::Upload && step.count == 0)) continue;
    if (step.kind == Step::Kind::Upload && afterUpload()) {
      if (route.schedule == Schedule::Pipelined) {
        steps.back().count += step.count;
        steps.back().bytes += step.bytes;
        continue;
      }
      steps.push_back({Step::Kind::Sync});
    }
    steps.push_back({.kind = step.count ? step.kind : Step::Kind::Sync,
                     .firstChunk = step.firstChunk,
                     .count = step.count,
                     .bytes = step.bytes});
  }
  if (afterUpload()) steps.push_back({Step::Kind::Sync});
  return {steps, std::move(workload.chunkBytes), excerptOf(steps)};
}

Workload glimpseOf(const Workload& workload) {
  Workload glimpse{excerptOf(workload.steps, 8, 16), {}};
  if (glimpse.steps.empty()) return workload;
  for (Step& step : glimpse.steps) {
    const size_t first = std::exchange(step.firstChunk, glimpse.chunkBytes.size());
    for (size_t chunk = first; chunk < first + step.count; ++chunk) {
      glimpse.chunkNumbers.push_back(chunk);
      glimpse.chunkBytes.push_back(workload.chunkBytes[chunk]);
    }
  }
  if (glimpse.chunkBytes.empty()) return workload;
  const auto sum = [](const std::vector<double>& bytes) { return std::reduce(bytes.begin(), bytes.end()); };
  glimpse.shareOfBytes = sum(glimpse.chunkBytes) / sum(workload.chunkBytes);
  return glimpse;
}

Coding rawCoding(const Workload& workload) {
  Coding coding{std::vector<CodedChunk>(workload.chunkBytes.size())};
  std::ranges::transform(workload.chunkBytes, coding.chunks.begin(),
                         [](double bytes) { return CodedChunk{bytes}; });
  return coding;
}

Coding codingOf(const Row& row, const Workload& workload) {
  // An estimate has every chunk fare alike.
  const auto costOf = [&](size_t i) {
    if (row.chunks) return row.chunks->at(workload.chunkNumbers.empty() ? i : workload.chunkNumbers[i]);
    const double share = workload.chunkBytes[i] / static_cast<double>(row.dataset->measuredBytes);
    return ChunkCost{static_cast<uint64_t>(std::llround(share * static_cast<double>(row.compressedBytes))),
                     static_cast<float>(share), static_cast<float>(share)};
  };
  Timing least = row.chunks ? Timing{1e-15, 1e-15} : Timing{1, 1};
  for (const ChunkCost& cost : row.chunks ? std::span(*row.chunks) : std::span<const ChunkCost>()) {
    least.compress += cost.compressSeconds;
    least.decompress += cost.decompressSeconds;
  }
  const Timing scale{threadSecondsOf(row).compress / least.compress,
                     threadSecondsOf(row).decompress / least.decompress};
  Coding coding = rawCoding(workload);
  coding.isSequential = row.isSequential();
  // The far end has a base already.
  if (!row.usesBase()) coding.setupBytes = static_cast<double>(row.setup.bytes);
  coding.dataBytes = static_cast<double>(row.dataset->measuredBytes);
  for (size_t i = 0; i < coding.chunks.size(); ++i) {
    const ChunkCost cost = costOf(i);
    CodedChunk& chunk = coding.chunks[i];
    chunk.compressSeconds = cost.compressSeconds * scale.compress;
    if (static_cast<double>(cost.compressedBytes) >= chunk.wireBytes && !coding.isSequential) continue;
    chunk.wireBytes = static_cast<double>(cost.compressedBytes);
    chunk.decompressSeconds = cost.decompressSeconds * scale.decompress;
  }
  return coding;
}

Coding joinedCoding(const Coding& near, const Coding& far, const Workload& workload) {
  Coding joined = near;
  for (const Step& step : workload.steps) {
    const bool returns = step.kind == Step::Kind::Download;
    for (size_t i = step.firstChunk; i < step.firstChunk + step.count; ++i) {
      joined.chunks[i] = (returns ? far : near).chunks[i];
      joined.chunks[i].decompressSeconds = (returns ? near : far).chunks[i].decompressSeconds;
    }
  }
  joined.slowdowns.resize(std::min(near.slowdowns.size(), far.slowdowns.size()));
  for (size_t i = 0; i < joined.slowdowns.size(); ++i)
    joined.slowdowns[i].decompress = far.slowdowns[i].decompress;
  return joined;
}

std::vector<Timing> slowdownsOf(const Row& row, const std::vector<const Row*>& onMore) {
  std::vector<Timing> slowdowns(row.contextsAtOnce, {1, 1});
  for (const Row* more : onMore) {
    const Timing from = slowdowns.back();
    // Threads that together are slower than one were disturbed, and a program would use just the one.
    const auto likely = [&](double factor) { return std::clamp<double>(factor, 1, more->contexts); };
    const Timing to{likely(threadSecondsOf(*more).compress / threadSecondsOf(row).compress),
                    likely(threadSecondsOf(*more).decompress / threadSecondsOf(row).decompress)};
    for (const size_t known = slowdowns.size(); slowdowns.size() < more->contexts;) {
      const double way =
          static_cast<double>(slowdowns.size() + 1 - known) / static_cast<double>(more->contexts - known);
      slowdowns.push_back(
          {std::lerp(from.compress, to.compress, way), std::lerp(from.decompress, to.decompress, way)});
    }
  }
  return slowdowns;
}

bool canSimulate(const Row& row) {
  return row.status == Status::Estimated ? row.dataset->hasFewMessages()
                                         : isMeasured(row.status) && row.chunks;
}

}  // namespace packscope
