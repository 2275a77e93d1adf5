#include "core/analysis/batch_sweep.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {

double parseLinesPerSecond(std::string_view text) {
  const double rate = parseNumber<double>(trimmed(text)).value_or(0);
  if (!(rate >= 1e-3 && rate <= 1e9))
    throw UsageError("'{}' should be a number of lines from 0.001 to 1e9, such as 5000", text);
  return rate;
}

std::vector<Cutting> batchesToSweep(const Dataset& lines) {
  constexpr uint64_t largest = 4096;
  const uint64_t own = lines.cutting.linesPerMessage;
  std::set<Cutting> cuttings{lines.cutting};
  for (uint64_t count = 1; count <= largest && 2 * count <= own * lines.messages.size(); count *= 4)
    cuttings.insert({.linesPerMessage = count});
  return {cuttings.begin(), cuttings.end()};
}

BatchDelay::BatchDelay(const Result& measured, double linesPerSecond) {
  const std::vector<Message>& batches = measured.dataset->messages;
  const auto lines = static_cast<double>(linesPerBatchOf(measured));
  // The last batch is seldom full.
  const double shareOfOne =
      batches.size() < 2
          ? 1
          : (1 - static_cast<double>(batches.back().bytes) / static_cast<double>(measured.originalBytes)) /
                static_cast<double>(batches.size() - 1);
  const double seconds = measured.compressSeconds.median * shareOfOne;
  waitSeconds = (lines - 1) / linesPerSecond;
  // Threads share the batches, but each batch has one of them.
  const unsigned atOnce = measured.caveats.onlyAtOnce ? measured.caveats.onlyAtOnce : measured.contextCount();
  compressSeconds = measured.compressSeconds.at(seconds * atOnce);
  load = seconds * linesPerSecond / lines;
}

BatchSweep::BatchSweep(const std::vector<Result>& results, double rate) : linesPerSecond(rate) {
  const auto first = std::ranges::find_if(results, linesPerBatchOf);
  std::map<std::string, size_t> positions;
  std::set<uint64_t> sizes;
  for (const Result& result : results) {
    if (!linesPerBatchOf(result) || result.chunkBytes != first->chunkBytes ||
        result.contexts != first->contexts || !result.measured() || result.spec.isPlainCopy())
      continue;
    const auto [position, isNew] = positions.try_emplace(result.name(), series.size());
    if (isNew) series.emplace_back();
    series[position->second].push_back(result);
    sizes.insert(linesPerBatchOf(result));
  }
  for (Series& one : series) std::ranges::stable_sort(one, {}, linesPerBatchOf);
  batches.assign(sizes.begin(), sizes.end());
}

std::optional<BatchSweep::Finding> BatchSweep::finding() const {
  std::map<uint64_t, const Result*> bestIn;
  for (const Series& one : series) {
    for (const Result& result : one) {
      if (!delayOf(result).keepsUp()) continue;
      const Result*& best = bestIn[linesPerBatchOf(result)];
      if (!best || result.ratio() > best->ratio()) best = &result;
    }
  }
  if (bestIn.empty()) return std::nullopt;
  const auto ratioOf = [](const auto& entry) { return entry.second->ratio(); };
  const Result& best = *std::ranges::max_element(bestIn, {}, ratioOf)->second;
  const auto enough = std::ranges::find_if(
      bestIn, [&](const auto& entry) { return ratioOf(entry) >= enoughOfTheBest * best.ratio(); });
  return Finding{*bestIn.begin()->second, *enough->second, best};
}

std::vector<BatchSweep> batchSweepsIn(const std::vector<Result>& results, double linesPerSecond) {
  std::map<std::pair<std::string, std::string>, std::vector<Result>> inputs;
  for (const Result& result : results) {
    if (linesPerBatchOf(result)) inputs[result.dataset->nameAndSite()].push_back(result);
  }
  std::vector<BatchSweep> sweeps;
  for (const auto& [input, own] : inputs) {
    if (BatchSweep sweep(own, linesPerSecond); sweep.batches.size() > 1) sweeps.push_back(std::move(sweep));
  }
  return sweeps;
}

}  // namespace packscope
