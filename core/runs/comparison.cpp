#include "core/runs/comparison.h"

#include <fmt/format.h>

#include <map>

#include "core/base/text.h"

namespace packscope {
namespace {

std::vector<std::string> warningsOn(const Run& before, const Run& after) {
  std::vector<std::string> warnings;
  for (const DatasetPtr& old : before.datasets()) {
    for (const DatasetPtr& now : after.datasets()) {
      if (old->name == now->name && old->hash != now->hash)
        warnings.push_back(
            fmt::format("the hashes of {} differ, so the runs measured different bytes", old->name));
    }
  }
  if (before.machine.cpu != after.machine.cpu)
    warnings.push_back(fmt::format("the CPUs differ: {} and {}", before.machine.cpu, after.machine.cpu));
  return warnings;
}

}  // namespace

Comparison::Comparison(const Run& before, const Run& after) : warnings(warningsOn(before, after)) {
  std::map<std::string, Result> later;
  for (const Result& result : resultsOf(after.rows)) later.emplace(result.key(), result);
  size_t matched = 0;
  for (const Result& old : resultsOf(before.rows)) {
    const auto found = later.find(old.key());
    if (found == later.end() || !old.measured()) continue;
    ++matched;
    for (const Metric metric : {Metric::Ratio, Metric::CompressSpeed, Metric::DecompressSpeed}) {
      const Estimate from = *valueOf(old, metric);
      const auto to = valueOf(found->second, metric);
      changes.push_back({old, found->second, metric,
                         to ? std::optional(to->median / from.median - 1) : std::nullopt,
                         to && tied(from, *to)});
    }
  }
  if (const size_t alone = before.rows.size() + after.rows.size() - 2 * matched) {
    warnings.push_back(counted(alone, "row has", "rows have") + " nothing to be compared with");
  }
}

// memcpy shows the machine, and no codec.
bool Comparison::isRegression(const Change& change, double allowed) {
  return !change.after.spec.isLimit() && !change.withinNoise &&
         (!change.fraction || *change.fraction < -allowed);
}

Table Comparison::table() const {
  Table table{{"dataset", "spec", "chunk_bytes", "metric", "before", "after", "change_pct", "verdict"}};
  for (const Change& change : changes) {
    const auto after = valueOf(change.after, change.metric);
    const std::string_view verdict = !after                  ? nameOf(change.after.status)
                                     : *change.fraction == 0 ? "same"
                                     : change.withinNoise    ? "within noise"
                                     : *change.fraction > 0  ? "better"
                                                             : "worse";
    table.rows.push_back({change.before.dataset, change.before.spec.text, change.before.chunkBytes,
                          std::string(infoOf(change.metric).column),
                          valueOf(change.before, change.metric)->median, after ? Cell(after->median) : Cell(),
                          after ? Cell::number(fmt::format("{:.2f}", *change.fraction * 100)) : Cell(),
                          std::string(verdict)});
  }
  return table;
}

}  // namespace packscope
