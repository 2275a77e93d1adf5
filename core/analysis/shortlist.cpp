#include "core/analysis/shortlist.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/analysis/frontier.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

const char* comparisonFor(Metric metric) { return infoOf(metric).higherIsBetter() ? ">=" : "<="; }

double parseValue(Metric metric, std::string_view text) {
  if (metric == Metric::Memory) return static_cast<double>(parseSize(text)) / bytesPerMB;
  if (metric == Metric::LinkTime) return parseDuration(text).count() * 1e3;
  if (const auto plain = parseNumber<double>(text); plain && *plain >= 0) return *plain;
  if (metric == Metric::Ratio) throw UsageError("'{}' is not a ratio", text);
  return parseRate(text) / bytesPerMB;
}

// The frontier is that of the results which met the requirements.
void keepFrontiers(const Shortlist& shortlist, const std::vector<Result>& results,
                   std::vector<size_t>& kept) {
  std::vector<Result> rivals;
  for (const size_t i : kept) rivals.push_back(results[i]);
  std::vector<bool> stays(results.size());
  for (const auto& [first, second] : shortlist.frontiers) {
    const std::vector<bool> flags = onFrontier(rivals, first, second);
    for (size_t i = 0; i < kept.size(); ++i) stays[kept[i]] = stays[kept[i]] || flags[i];
  }
  std::erase_if(kept, [&](size_t i) { return !stays[i] && !results[i].spec.isPlainCopy(); });
}

void keepTop(const Shortlist& shortlist, const std::vector<Result>& results, std::vector<size_t>& kept) {
  std::erase_if(kept, [&](size_t i) { return !valueOf(results[i], shortlist.by); });
  std::map<RowKey, size_t> groupOrder;
  for (const size_t i : kept) groupOrder.try_emplace(results[i].conditions(), groupOrder.size());
  const double sign = infoOf(shortlist.by).higherIsBetter() ? -1 : 1;
  std::ranges::stable_sort(kept, {}, [&](size_t i) {
    return std::tuple(groupOrder[results[i].conditions()], results[i].spec.isPlainCopy(),
                      sign * valueOf(results[i], shortlist.by)->median);
  });
  std::map<RowKey, size_t> taken;
  std::erase_if(kept, [&](size_t i) {
    return !results[i].spec.isPlainCopy() && ++taken[results[i].conditions()] > shortlist.top;
  });
}

}  // namespace

double Requirement::shortfallOf(const Result& result) const {
  const auto figure = valueOf(result, metric);
  if (!figure) return HUGE_VAL;
  return infoOf(metric).higherIsBetter() ? value / figure->median : figure->median / value;
}

Requirement parseRequirement(std::string_view text) {
  const size_t sign = text.find_first_of("<>");
  if (sign == std::string_view::npos) throw UsageError("'{}' should look like decompress>=1GB/s", text);
  const Metric metric = parseMetric(text.substr(0, sign));
  if (text.substr(sign, 2) != comparisonFor(metric))
    throw UsageError("{} takes {}", infoOf(metric).name, comparisonFor(metric));
  return {metric, parseValue(metric, trimmed(text.substr(sign + 2)))};
}

std::vector<size_t> Shortlist::apply(const std::vector<Result>& results) const {
  std::vector<size_t> kept(results.size());
  std::iota(kept.begin(), kept.end(), 0);
  for (const Requirement& requirement : requirements) {
    std::erase_if(kept, [&](size_t i) {
      return !results[i].spec.isPlainCopy() && requirement.shortfallOf(results[i]) > 1;
    });
  }
  if (!frontiers.empty()) keepFrontiers(*this, results, kept);
  if (top) keepTop(*this, results, kept);
  return kept;
}

}  // namespace packscope
