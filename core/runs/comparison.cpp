#include "core/runs/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

std::optional<std::string> warningOn(const Dataset& old, const Dataset& now) {
  if (old.hash && now.hash) {
    if (old.hash == now.hash) return std::nullopt;
    return fmt::format("the hashes of {} differ, so the runs measured different bytes", old.name);
  }
  if (old.measuredBytes != now.measuredBytes)
    return fmt::format("the sizes of {} differ, so the runs measured different bytes", old.name);
  return std::nullopt;
}

}  // namespace

DatasetPtr counterpartOf(const Dataset& old, const std::vector<DatasetPtr>& datasets) {
  auto found = std::ranges::find(datasets, old.name, &Dataset::name);
  if (found == datasets.end() && old.hash) found = std::ranges::find(datasets, old.hash, &Dataset::hash);
  return found == datasets.end() ? nullptr : *found;
}

Change Match::change(Metric metric) const {
  const Estimate from = valueOf(before, metric).value();
  const auto to = valueOf(after, metric);
  if (!to) return {Change::Kind::Lost};
  const double fraction = to->median / from.median - 1;
  return {fraction == 0     ? Change::Kind::Same
          : tied(from, *to) ? Change::Kind::WithinNoise
          : fraction > 0    ? Change::Kind::Better
                            : Change::Kind::Worse,
          fraction};
}

std::string_view Match::verdict(Metric metric) const {
  const Change::Kind kind = change(metric).kind;
  if (kind == Change::Kind::Lost) return nameOf(after.status);
  return std::array{"same", "within noise", "better", "worse"}.at(static_cast<size_t>(kind));
}

Comparison::Comparison(const Run& before, const Run& after) {
  const std::vector<DatasetPtr> laterDatasets = after.datasets();
  std::map<DatasetPtr, DatasetPtr> counterparts;
  for (const DatasetPtr& old : before.datasets()) {
    const DatasetPtr now = counterparts[old] = counterpartOf(*old, laterDatasets);
    if (const auto warning = now ? warningOn(*old, *now) : std::nullopt) warnings.push_back(*warning);
  }
  if (before.isImported() || after.isImported()) {
    warnings.emplace_back(
        "lzbench gives one time and no spread, by default its fastest, and tells neither the hash nor the "
        "chunk size");
  } else if (before.machine.cpu != after.machine.cpu) {
    warnings.push_back(fmt::format("the CPUs differ: {} and {}", before.machine.cpu, after.machine.cpu));
  }

  // Two rows of one run may be the same configuration, spelled differently.
  using Key = std::tuple<DatasetPtr, std::string, uint64_t>;
  std::multimap<Key, const Row*> later;
  for (const Row& row : after.rows)
    later.emplace(Key(row.dataset, row.spec.canonicalText(), row.chunkBytes), &row);
  for (const Row& old : before.rows) {
    const auto [first, last] =
        later.equal_range({counterparts[old.dataset], old.spec.canonicalText(), old.chunkBytes});
    if (first == last || !isMeasured(old.status)) continue;
    matches.push_back({resultOf(old), resultOf(*first->second)});
    later.erase(first);
  }
  const auto restsOnLittle = [](const Match& match) {
    return match.before.status == Status::Provisional || match.after.status == Status::Provisional;
  };
  if (const size_t count = std::ranges::count_if(matches, restsOnLittle);
      count && !before.isImported() && !after.isImported())
    warnings.push_back(counted(count, "row has", "rows have") +
                       " provisional speeds, whose noise is not known");
  if (const size_t alone = before.rows.size() + after.rows.size() - 2 * matches.size())
    warnings.push_back(counted(alone, "row has", "rows have") + " nothing to be compared with");
}

size_t Comparison::countRegressions(double allowed) const {
  size_t count = 0;
  for (const Match& match : matches) {
    if (match.after.spec.isLimit()) continue;  // memcpy shows the machine, and no codec.
    for (const Metric metric : comparedMetrics) {
      const Change change = match.change(metric);
      if (change.kind == Change::Kind::Lost ||
          (change.kind == Change::Kind::Worse && change.fraction < -allowed))
        ++count;
    }
  }
  return count;
}

std::string Comparison::summary() const {
  if (matches.empty()) return "No measured row is in both.";
  std::map<Change::Kind, size_t> counts;
  for (const Match& match : matches) {
    for (const Metric metric : comparedMetrics) ++counts[match.change(metric).kind];
  }
  const size_t lost = counts[Change::Kind::Lost];
  return fmt::format("Of {} figures: {} better, {} worse, {} the same or within noise{}.",
                     formatCount(matches.size() * comparedMetrics.size()), counts[Change::Kind::Better],
                     counts[Change::Kind::Worse],
                     counts[Change::Kind::Same] + counts[Change::Kind::WithinNoise],
                     lost ? fmt::format(", {} not measured", lost) : "");
}

Table Comparison::table() const {
  Table table{{"dataset", "spec", "chunk_bytes", "metric", "before", "after", "change_pct", "verdict"}};
  for (const Match& match : matches) {
    for (const Metric metric : comparedMetrics) {
      const auto after = valueOf(match.after, metric);
      table.rows.push_back(
          {match.before.dataset, match.before.spec.text, match.before.chunkBytes,
           std::string(infoOf(metric).column), valueOf(match.before, metric)->median,
           after ? Cell(after->median) : Cell(),
           after ? Cell::number(fmt::format("{:.2f}", match.change(metric).fraction * 100)) : Cell(),
           std::string(match.verdict(metric))});
    }
  }
  return table;
}

}  // namespace packscope
