#include "core/analysis/thread_sweep.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace packscope {

std::vector<unsigned> threadCountsFor(unsigned cores) {
  std::vector<unsigned> counts;
  const unsigned most = std::clamp(cores, 2U, mostThreads);
  for (unsigned count = 1; count < most; count *= 2) counts.push_back(count);
  counts.push_back(most);
  return counts;
}

ThreadSweep::ThreadSweep(const std::vector<Result>& results) {
  const auto first = std::ranges::find_if(results, &Result::contexts);
  std::map<std::string, size_t> positions;
  for (const Result& result : results) {
    if (first == results.end() || result.chunkBytes != first->chunkBytes || !result.measured()) continue;
    const auto [position, isNew] = positions.try_emplace(result.name(), series.size());
    if (isNew) series.emplace_back();
    series[position->second].push_back(result);
  }
  for (Series& one : series) std::ranges::stable_sort(one, {}, &RowKey::contextCount);
}

Estimate ThreadSweep::speedup(const Series& one, const Result& result, Metric speed) {
  if (&result == one.data()) return {1};
  const Estimate from = valueOf(one[0], speed).value();
  const Estimate to = valueOf(result, speed).value();
  return {to.median / from.median, 0, std::hypot(from.interval, to.interval), from.isSingle || to.isSingle};
}

std::optional<ThreadSweep::Gain> ThreadSweep::gain(Metric speed) const {
  const auto spanOf = [](const Series& one) {
    return std::pair(one.back().contextCount(), -int(one[0].contextCount()));
  };
  const auto widest = std::ranges::max_element(series, {}, spanOf);
  if (widest == series.end() || widest->back().contextCount() == widest->front().contextCount())
    return std::nullopt;
  Gain found{widest->front(), widest->back(), speed};
  for (const Series& one : series) {
    if (spanOf(one) != spanOf(*widest)) continue;
    const double factor = speedup(one, one.back(), speed).median;
    one[0].spec.isPlainCopy() ? void(found.ofPlainCopy = factor) : found.speedups.push_back(factor);
    found.isProvisional |= one[0].status != Status::Ok || one.back().status != Status::Ok;
    found.lacksWork |= one.back().caveats.onlyAtOnce > 0;
  }
  return found.speedups.empty() ? std::nullopt : std::optional(found);
}

}  // namespace packscope
