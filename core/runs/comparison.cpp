#include "core/runs/comparison.h"

#include <algorithm>
#include <cmath>

#include "core/base/units.h"

namespace packscope {

Change Match::change(Metric metric) const {
  if (isAbsent) return {Change::Kind::Absent};
  if (!after.measured()) return {Change::Kind::Lost};
  const Estimate from = exactValueOf(before, metric).value_or(Estimate());
  const Estimate to = exactValueOf(after, metric).value_or(from);
  if (to.median == from.median || !exactValueOf(before, metric)) return {Change::Kind::Same};
  const double fraction = valueOf(after, metric)->median / valueOf(before, metric)->median - 1;
  const double gain = infoOf(metric).higherIsBetter() ? fraction : -fraction;
  // Memory is counted in pages, and moves with where the allocator and the stack happen to lie.
  constexpr double memoryNoiseBytes = 256 * KiB;
  const bool isNoise = from.isSingle || to.isSingle || tied(from, to) ||
                       (metric == Metric::Memory && std::abs(to.median - from.median) <= memoryNoiseBytes);
  return {isNoise    ? Change::Kind::WithinNoise
          : gain > 0 ? Change::Kind::Better
                     : Change::Kind::Worse,
          fraction, gain};
}

Counterparts::Counterparts(const std::vector<DatasetPtr>& datasets) {
  for (const DatasetPtr& dataset : datasets) {
    byName_.try_emplace(dataset->name, dataset);
    if (dataset->hash) byHash_.try_emplace(dataset->hash, dataset);
  }
}

DatasetPtr Counterparts::of(const Dataset& old) const {
  if (const auto named = byName_.find(old.name); named != byName_.end()) return named->second;
  const auto same = byHash_.find(old.hash);
  return same == byHash_.end() ? nullptr : same->second;
}

Comparison::Comparison(const Run& before, const Run& after)
    : hasImportedRun(before.isImported() || after.isImported()) {
  const Counterparts counterparts(after.datasets());
  for (const DatasetPtr& old : before.datasets()) {
    const DatasetPtr now = counterparts.of(*old);
    if (now && (old->hash && now->hash ? old->hash != now->hash : old->measuredBytes != now->measuredBytes))
      changedDatasets.emplace_back(old, now);
  }
  if (!hasImportedRun && before.machine.cpu != after.machine.cpu)
    changedCpu = {before.machine.cpu, after.machine.cpu};

  // Two rows of one run may be the same configuration, spelled differently.
  std::multimap<RowKey, const Row*> later;
  for (const Row& row : after.rows) later.emplace(row.canonical(), &row);
  std::set<std::string> libraries;
  for (const Row& old : before.rows) {
    const auto [first, last] = later.equal_range(old.with(counterparts.of(*old.dataset)).canonical());
    const Row* now = first == last ? nullptr : later.extract(first).mapped();
    if (!isMeasured(old.status)) continue;
    matches.push_back({resultOf(old), resultOf(now ? *now : Row{old.key()}), !now});
    if (!now) continue;
    provisionalRows += old.status == Status::Provisional || now->status == Status::Provisional;
    const CodecPtr& codec = old.spec.codec;
    if (codec->version != now->spec.codec->version && !old.spec.isPlainCopy() &&
        libraries.insert(codec->library).second)
      changedLibraries.emplace_back(codec, now->spec.codec);
  }
  newRows = later.size();
}

bool Comparison::hasCommonRows() const { return !std::ranges::all_of(matches, &Match::isAbsent); }

bool Comparison::hasCommonCodecs() const {
  return std::ranges::any_of(
      matches, [](const Match& match) { return !match.isAbsent && !match.before.spec.isPlainCopy(); });
}

size_t Comparison::countFailures(const Gate& gate) const {
  size_t count = 0;
  for (const Match& match : matches) {
    if (match.before.spec.isPlainCopy()) continue;
    count += match.isAbsent && gate.failsOnAbsent;
    for (const Metric metric : gate.metrics) {
      const Change change = match.change(metric);
      count += change.kind == Change::Kind::Lost ||
               (change.kind == Change::Kind::Worse && change.gain < -gate.allowed);
    }
  }
  return count;
}

}  // namespace packscope
