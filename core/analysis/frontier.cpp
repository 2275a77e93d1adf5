#include "core/analysis/frontier.h"

#include <algorithm>
#include <map>

namespace packscope {
namespace {

struct Place {
  Estimate first;
  Estimate second;
  size_t index;
};

// Turned so that more is better.
double meritOf(const Estimate& value, Metric metric) {
  return infoOf(metric).higherIsBetter() ? value.median : -value.median;
}

// Estimated ratios count as they stand. As ties they would all be on the frontier, and it would say nothing.
std::optional<Estimate> placeOf(const Result& result, Metric metric) {
  std::optional<Estimate> value = valueOf(result, metric);
  if (value && metric == Metric::Ratio) value->interval = 0;
  return value;
}

}  // namespace

std::vector<bool> onFrontier(const std::vector<Result>& results, Metric first, Metric second) {
  std::map<RowKey, std::vector<Place>> groups;
  for (size_t i = 0; i < results.size(); ++i) {
    const auto a = placeOf(results[i], first);
    const auto b = placeOf(results[i], second);
    if (a && b) groups[results[i].conditions()].push_back({*a, *b, i});
  }
  const auto dominates = [&](const Place& a, const Place& b) {
    return meritOf(a.second, second) >= meritOf(b.second, second) &&
           (isSurelyBetter(a.first, b.first, first) || isSurelyBetter(a.second, b.second, second));
  };
  std::vector<bool> flags(results.size());
  for (auto& [conditions, places] : groups) {
    // In this order, only an earlier result can dominate a later one.
    std::ranges::sort(places, std::greater(), [&](const Place& place) {
      return std::pair(meritOf(place.first, first), meritOf(place.second, second));
    });
    std::vector<Place> frontier;
    for (const Place& place : places) {
      if (std::any_of(frontier.rbegin(), frontier.rend(),
                      [&](const Place& other) { return dominates(other, place); }))
        continue;
      frontier.push_back(place);
      flags[place.index] = true;
    }
  }
  return flags;
}

}  // namespace packscope
