#include "core/analysis/ranking.h"

#include <algorithm>

namespace packscope {

Leaders::Leaders(const std::vector<Result>& results, Metric ranked) : metric(ranked) {
  std::vector<std::pair<Estimate, const Result*>> ranking;
  for (const Result& result : results) {
    const auto value = valueOf(result, metric);
    if (value && !result.spec.isPlainCopy()) ranking.emplace_back(*value, &result);
  }
  const bool higher = infoOf(metric).higherIsBetter();
  std::ranges::stable_sort(ranking, {}, [&](const auto& entry) {
    const auto& [value, result] = entry;
    return std::pair(metric == Metric::LinkTime && !result->onLink->beatsRaw(),
                     higher ? -value.proven(&Estimate::low) : value.proven(&Estimate::high));
  });
  for (const auto& [value, result] : ranking) {
    if (all.empty() || tied(value, ranking[0].first)) all.push_back(*result);
    if (!withoutOurs && all[0].spec.needsOurCode() && !result->spec.needsOurCode()) withoutOurs = *result;
  }
  isEarly = !all.empty() && ranking[0].first.isSingle && infoOf(metric).kind == MetricInfo::Speed;
  isSettled = !all.empty() && isFinal(all[0], metric) && !hasEstimates(all) &&
              std::ranges::count(results, Status::Pending, &Result::status) == 0;
}

std::optional<Saving> savingOf(const std::vector<Result>& results) {
  const Leaders smallest(results, Metric::Ratio);
  if (smallest.all.empty() || !smallest.all[0].storedBytes) return std::nullopt;
  return Saving{smallest.all[0], smallest.withoutOurs};
}

std::vector<Leaders> leadersOf(const std::vector<Result>& results) {
  std::vector<Result> racing = results;
  if (std::ranges::any_of(results, &Result::shrinks))
    std::erase_if(racing, [](const Result& result) { return result.measured() && !result.shrinks(); });
  std::vector<Leaders> lists{{results, Metric::Ratio},
                             {racing, Metric::CompressSpeed},
                             {racing, Metric::DecompressSpeed},
                             {results, Metric::LinkTime}};
  std::erase_if(lists, [](const Leaders& leaders) { return leaders.all.empty(); });
  return lists;
}

}  // namespace packscope
