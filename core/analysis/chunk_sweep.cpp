#include "core/analysis/chunk_sweep.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "core/base/units.h"

namespace packscope {
namespace {

uint64_t largestMessageOf(const Dataset& dataset) {
  return std::ranges::max(dataset.messages, {}, &Message::bytes).bytes;
}

}  // namespace

std::vector<uint64_t> chunkSizesFor(const Dataset& dataset) {
  constexpr uint64_t largest = 4 * MiB;
  constexpr uint64_t mostWorthTiming = 1 << 17;  // Each chunk's costs are kept, for every row.
  const uint64_t largestMessage = largestMessageOf(dataset);
  std::vector<uint64_t> sizes;
  // A size close to whole messages would crowd their point.
  for (uint64_t bytes = 256; bytes <= largest && 2 * bytes <= largestMessage; bytes *= 4) {
    if (dataset.measuredBytes / bytes <= mostWorthTiming) sizes.push_back(bytes);
  }
  sizes.push_back(0);
  return sizes;
}

std::vector<RowKey> withoutSlowCodecsInManyPieces(std::vector<RowKey> rows) {
  constexpr double slowBytesPerSecond = 10e6;
  constexpr uint64_t mostSlowPieces = 2048;
  std::erase_if(rows, [&](const RowKey& row) {
    const uint64_t pieces = row.chunkBytes ? row.dataset->measuredBytes / row.chunkBytes
                            : row.dataset->cutting.linesPerMessage ? row.dataset->messages.size()
                                                                   : 1;
    return pieces > mostSlowPieces &&
           row.spec.codec->roughBytesPerSecond(row.spec.level) < slowBytesPerSecond;
  });
  return rows;
}

std::vector<RowKey> planChunkSweep(const DatasetPtr& dataset, const std::vector<Spec>& specs) {
  return withoutSlowCodecsInManyPieces(planSweep({dataset}, specs, chunkSizesFor(*dataset)));
}

std::vector<Spec> oneLevelEach(const std::vector<Spec>& specs) {
  const auto distance = [](const Spec& spec) {
    return std::abs(int64_t{spec.level} - spec.codec->defaultLevel);
  };
  std::vector<Spec> chosen;
  for (const Spec& spec : specs) {
    const auto known = std::ranges::find_if(
        chosen, [&](const Spec& other) { return other.codec == spec.codec && other.steps == spec.steps; });
    if (known == chosen.end()) {
      chosen.push_back(spec);
    } else if (distance(spec) < distance(*known)) {
      *known = spec;
    }
  }
  return chosen;
}

ChunkSweep::ChunkSweep(const Dataset& dataset, const std::vector<Result>& results)
    : largestMessage(largestMessageOf(dataset)) {
  std::map<std::string, size_t> positions;
  for (const Result& result : results) {
    if (result.contexts != results[0].contexts) continue;
    largestSize = std::max(largestSize, sizeOf(result));
    if (!result.measured() || result.spec.isPlainCopy()) continue;
    const auto [position, isNew] = positions.try_emplace(result.name(), series.size());
    if (isNew) series.emplace_back();
    series[position->second].push_back(result);
  }
  for (Series& one : series)
    std::ranges::stable_sort(one, {}, [this](const Result& result) { return sizeOf(result); });
}

uint64_t ChunkSweep::sizeOf(const Result& result) const {
  return result.chunkBytes ? std::min(result.chunkBytes, largestMessage) : largestMessage;
}

std::optional<double> ChunkSweep::shareKept(const Series& one, const Result& result, Metric metric) const {
  if (sizeOf(one.back()) != largestSize) return std::nullopt;
  return valueOf(result, metric).value().median / valueOf(one.back(), metric).value().median;
}

std::optional<ChunkSweep::Cost> ChunkSweep::costOfSmallChunks(Metric speed) const {
  const auto longest = std::ranges::max_element(
      series, {}, [this](const Series& one) { return std::pair(sizeOf(one.back()), one.size()); });
  if (longest == series.end() || longest->size() < 2 || sizeOf(longest->back()) != largestSize)
    return std::nullopt;
  // The size of a page, or the nearest below the largest that was measured.
  const auto page = std::ranges::find_if(longest->begin(), longest->end() - 2,
                                         [](const Result& result) { return result.chunkBytes >= 4 * KiB; });
  const uint64_t reference = longest->back().chunkBytes;
  Cost cost{page->chunkBytes, reference, speed};
  for (const Series& one : series) {
    const auto small = std::ranges::find(one, page->chunkBytes, &Result::chunkBytes);
    if (small == one.end() || one.back().chunkBytes != reference) continue;
    cost.ratiosKept.push_back(shareKept(one, *small, Metric::Ratio).value());
    cost.isProvisional |= small->status != Status::Ok || one.back().status != Status::Ok;
    cost.speedsKept.push_back(shareKept(one, *small, speed).value());
  }
  return cost;
}

}  // namespace packscope
