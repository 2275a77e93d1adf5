#include "core/analysis/frontier.h"

#include <algorithm>
#include <map>

namespace packscope {
namespace {

// Turned so that more is better on both.
struct Merit {
  Estimate first;
  Estimate second;
  size_t index;
};

Estimate meritOf(const Estimate& value, Metric metric) {
  return infoOf(metric).higherIsBetter ? value : Estimate{-value.median, -value.spread};
}

bool dominates(const Merit& a, const Merit& b) {
  return a.first.median >= b.first.median && a.second.median >= b.second.median &&
         !(tied(a.first, b.first) && tied(a.second, b.second));
}

}  // namespace

std::vector<bool> onFrontier(const std::vector<Result>& results, Metric first, Metric second) {
  std::map<std::pair<std::string_view, uint64_t>, std::vector<Merit>> groups;
  for (size_t i = 0; i < results.size(); ++i) {
    const auto a = valueOf(results[i], first);
    const auto b = valueOf(results[i], second);
    if (a && b) groups[results[i].contest()].push_back({meritOf(*a, first), meritOf(*b, second), i});
  }
  std::vector<bool> flags(results.size());
  for (auto& [dataset, merits] : groups) {
    // In this order, only an earlier result can dominate a later one.
    std::ranges::sort(merits, std::greater(),
                      [](const Merit& merit) { return std::pair(merit.first.median, merit.second.median); });
    std::vector<Merit> frontier;
    for (const Merit& merit : merits) {
      if (std::any_of(frontier.rbegin(), frontier.rend(),
                      [&](const Merit& other) { return dominates(other, merit); }))
        continue;
      frontier.push_back(merit);
      flags[merit.index] = true;
    }
  }
  return flags;
}

}  // namespace packscope
