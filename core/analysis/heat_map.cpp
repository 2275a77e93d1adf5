#include "core/analysis/heat_map.h"

#include <algorithm>
#include <map>

#include "core/analysis/ranking.h"

namespace packscope {
namespace {

double averageShareOf(const HeatMap::Line& line) {
  double sum = 0;
  for (const auto& entry : line.entries) sum += entry ? entry->shareOfBest : 0;
  return sum;
}

}  // namespace

HeatMap::HeatMap(const std::vector<Result>& results, Metric shown, bool byCodec)
    : metric(shown), hasChunkSizes(hasSeveralChunkSizes(results)) {
  std::vector<std::vector<Result>> groups = byConditions(results);
  const ErrorBound bound =
      results.empty() ? ErrorBound() : std::ranges::min(results, {}, &Result::bound).bound;
  std::erase_if(groups, [&](const std::vector<Result>& rivals) { return rivals[0].bound != bound; });

  std::map<std::string, size_t> positions;
  bool oursWins = false;
  for (const std::vector<Result>& rivals : groups) {
    const size_t column = columns.size();
    columns.push_back(rivals[0].conditions());
    const Leaders best(rivals, metric);
    oursWins |= best.withoutOurs.has_value();
    for (const Result& result : rivals) {
      if (result.spec.isPlainCopy()) continue;
      Entry entry{result, 0, !best.isEarly && std::ranges::count(best.all, result.key(), &RowKey::key) > 0};
      if (const auto value = valueOf(result, metric)) {
        const double relative = value->median / valueOf(best.all[0], metric)->median;
        entry.shareOfBest = infoOf(metric).higherIsBetter() ? relative : 1 / relative;
      }
      const std::string name = byCodec ? result.spec.codec->name : result.spec.label();
      const auto [position, isNew] = positions.try_emplace(name, lines.size());
      if (isNew) lines.push_back({name, std::vector<std::optional<Entry>>(groups.size())});
      std::optional<Entry>& known = lines[position->second].entries[column];
      if (!known || std::pair(entry.wins, entry.shareOfBest) > std::pair(known->wins, known->shareOfBest))
        known = entry;
    }
  }
  std::ranges::stable_sort(lines, std::greater(), averageShareOf);
  if (!oursWins) return;
  std::vector<Result> others = results;
  std::erase_if(others, [](const Result& result) { return result.spec.needsOurCode(); });
  if (const std::vector<Winner> best = HeatMap(others, metric, byCodec).winners(); !best.empty())
    winnerWithoutOurs = best[0];
}

bool HeatMap::isBlank() const { return lines.empty() || averageShareOf(lines[0]) == 0; }

std::vector<HeatMap::Winner> HeatMap::winners() const {
  std::vector<Winner> all;
  for (const Line& line : lines) {
    if (const size_t wins =
            std::ranges::count_if(line.entries, [](const auto& entry) { return entry && entry->wins; }))
      all.push_back({line.name, wins});
  }
  std::ranges::stable_sort(all, std::greater(), &Winner::wins);
  return all;
}

}  // namespace packscope
