#include "core/analysis/heat_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/analysis/verdicts.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

size_t winsOf(const HeatMap::Line& line) {
  return std::ranges::count_if(line.entries, [](const auto& entry) { return entry && entry->wins; });
}

double averageShareOf(const HeatMap::Line& line) {
  double sum = 0;
  for (const auto& entry : line.entries) sum += entry ? entry->shareOfBest : 0;
  return sum;
}

}  // namespace

HeatMap::HeatMap(const std::vector<Result>& results, Metric shown, bool byCodec)
    : metric(shown), hasChunkSizes(hasSeveralChunkSizes(results)) {
  const std::vector<std::vector<Result>> contests = byContest(results);

  std::map<std::string, size_t> positions;
  for (const std::vector<Result>& contest : contests) {
    const size_t column = columns.size();
    columns.push_back(contest[0].dataset + (hasChunkSizes ? ", " + chunkText(contest[0].chunkBytes) : ""));
    const std::vector<const Result*> best = leaders(contest, metric);
    for (const Result& result : contest) {
      if (result.spec.isLimit()) continue;
      Entry entry{result, 0, std::ranges::count(best, &result) > 0};
      if (const auto value = valueOf(result, metric)) {
        const double relative = value->median / valueOf(*best[0], metric)->median;
        entry.shareOfBest = infoOf(metric).higherIsBetter ? relative : 1 / relative;
      }
      const std::string name = byCodec ? result.spec.codec->name : result.spec.label();
      const auto [position, isNew] = positions.try_emplace(name, lines.size());
      if (isNew) lines.push_back({name, std::vector<std::optional<Entry>>(contests.size())});
      std::optional<Entry>& known = lines[position->second].entries[column];
      if (!known || std::pair(entry.wins, entry.shareOfBest) > std::pair(known->wins, known->shareOfBest))
        known = entry;
    }
  }
  std::ranges::stable_sort(lines, std::greater(), averageShareOf);
}

std::string HeatMap::verdict() const {
  std::vector<std::pair<size_t, std::string>> winners;
  for (const Line& line : lines) {
    if (winsOf(line)) winners.emplace_back(winsOf(line), line.name);
  }
  if (winners.empty()) return "";
  std::ranges::stable_sort(winners, std::greater(), [](const auto& winner) { return winner.first; });
  constexpr size_t mostNamed = 4;
  std::string text =
      fmt::format("{}: {} is best on {} of {}", infoOf(metric).title, winners[0].second, winners[0].first,
                  hasChunkSizes ? counted(columns.size(), "column", "columns")
                                : counted(columns.size(), "dataset", "datasets"));
  size_t allWins = winners[0].first;
  for (size_t i = 1; i < winners.size(); ++i) {
    if (i < mostNamed) text += fmt::format(", {} on {}", winners[i].second, winners[i].first);
    allWins += winners[i].first;
  }
  if (winners.size() > mostNamed) text += fmt::format(", and {} more", winners.size() - mostNamed);
  return text + (allWins > columns.size() ? ". A tie counts for each." : ".");
}

std::string HeatMap::figureOf(const Entry& entry) const {
  const auto value = valueOf(entry.result, metric);
  if (!value) return entry.result.measured() ? "no figure" : std::string(nameOf(entry.result.status));
  if (metric == Metric::LinkTime) return formatDuration(entry.result.onLink->seconds.median);
  return metric == Metric::Memory ? describeValue(entry.result, metric) : formatNumber(value->median);
}

Table HeatMap::table() const {
  Table table{{"dataset", "spec", "chunk_bytes", "metric", "value", "unit", "share_of_best_pct", "best",
               "status", "note"}};
  for (const Line& line : lines) {
    for (const auto& entry : line.entries) {
      if (!entry) continue;
      const Result& result = entry->result;
      const auto value = valueOf(result, metric);
      table.rows.push_back({result.dataset, result.spec.text, result.chunkBytes,
                            std::string(infoOf(metric).name), value ? Cell(value->median) : Cell(),
                            std::string(infoOf(metric).unit), value ? Cell(entry->shareOfBest * 100) : Cell(),
                            entry->wins, std::string(nameOf(result.status)), result.note});
    }
  }
  return table;
}

Table HeatMap::readableTable() const {
  const MetricInfo& info = infoOf(metric);
  Table table{{lowercase(info.title) + (info.unit == "MB/s" ? ", MB/s" : "")}};
  table.columns.insert(table.columns.end(), columns.begin(), columns.end());
  for (const Line& line : lines) {
    auto& row = table.rows.emplace_back(1, line.name);
    for (const auto& entry : line.entries) row.push_back(Cell::number(entry ? figureOf(*entry) : ""));
  }
  return table;
}

}  // namespace packscope
