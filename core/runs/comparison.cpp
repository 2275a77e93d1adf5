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
  const bool isSpeed = infoOf(metric).kind == MetricInfo::Speed;
  const std::optional<Drift> allowed =
      isSpeed && !from.isSingle && !to.isSingle ? drift(metric) : std::nullopt;
  // The yardsticks have measured what the intervals allow for the machine's pace.
  const double change = std::log1p(fraction) + (allowed ? allowed->slowing : 0);
  const double noise = allowed ? from.ownError() + to.ownError() + allowed->error
                               : std::log1p(from.interval) + std::log1p(to.interval);
  const double gain = infoOf(metric).higherIsBetter() ? std::expm1(change) : -fraction;
  // Memory is counted in pages, and moves with where the allocator and the stack happen to lie.
  const bool isMemoryNoise =
      metric == Metric::Memory && std::abs(to.median - from.median) <= 256 * KiB + 0.02 * from.median;
  const bool isImported = before.caveats.isImported || after.caveats.isImported;
  const bool isOk = before.status == Status::Ok && after.status == Status::Ok;
  const bool isNoise = (isSpeed && isImported) || std::abs(change) <= noise || isMemoryNoise;
  return {isSpeed && !isOk && !isImported ? Change::Kind::TooFewSamples
          : isNoise                       ? Change::Kind::WithinNoise
          : gain > 0                      ? Change::Kind::Better
                                          : Change::Kind::Worse,
          fraction, gain, std::expm1(noise)};
}

bool Match::hasOutgrownItsBudget(Metric speed) const {
  return before.status == Status::Ok && change(speed).kind == Change::Kind::TooFewSamples &&
         isSurelyLess(estimateOfOne(valueOf(after, speed)->median), *valueOf(before, speed));
}

std::optional<Match::Drift> Match::drift(Metric speed) const {
  const Result::MachinePace& from = before.pace;
  const Result::MachinePace& to = after.pace;
  if (!isOnOneCpu || from.clockSeconds * to.clockSeconds * from.calmCrowding * to.calmCrowding == 0)
    return std::nullopt;
  const double clock = std::log(to.clockSeconds / from.clockSeconds);
  const double disturbance = to.disturbance - from.disturbance;
  // If the runs disagree on what is calm, one never saw the machine so.
  const double unseen = std::max(0.0, std::abs(std::log(to.calmCrowding / from.calmCrowding)) - 0.03);
  const auto toMemory = [speed](const Result::MachinePace& pace) {
    return std::max(speed == Metric::DecompressSpeed ? 0 : pace.toMemory.compress,
                    speed == Metric::CompressSpeed ? 0 : pace.toMemory.decompress);
  };
  const double memory =
      from.copySeconds * to.copySeconds > 0
          ? std::max(toMemory(from), toMemory(to)) * (std::log(to.copySeconds / from.copySeconds) - clock)
          : 0;
  // Waiting for memory does not follow the clock. Codecs feel from 0.3 to 1.1 of the yardstick's crowding,
  // and up to 1.2 of what memory should do to them.
  return Drift{clock + 0.7 * disturbance + 0.6 * memory,
               0.3 * std::abs(clock) + 0.4 * std::abs(disturbance) + 0.6 * std::abs(memory) +
                   0.2 * std::min(from.disturbance, to.disturbance) + unseen};
}

Counterparts::Counterparts(const std::vector<DatasetPtr>& datasets) {
  for (const DatasetPtr& dataset : datasets) {
    byLabel_.try_emplace(dataset->label(), dataset);
    byName_.try_emplace(dataset->nameAndCutting(), dataset);
    if (dataset->hash) byHash_.try_emplace({dataset->hash, dataset->cutting}, dataset);
  }
}

DatasetPtr Counterparts::of(const Dataset& old) const {
  if (const auto there = byLabel_.find(old.label()); old.site && there != byLabel_.end())
    return there->second;
  if (const auto named = byName_.find(old.nameAndCutting()); named != byName_.end()) return named->second;
  const auto same = byHash_.find({old.hash, old.cutting});
  return same == byHash_.end() ? nullptr : same->second;
}

Comparison::Comparison(const Run& before, const Run& after)
    : hasImportedRun(before.isImported() || after.isImported()) {
  const Counterparts counterparts(after.datasets());
  const auto isOnOneCpu = [&](const Dataset& old, const Dataset& now) {
    return hasImportedRun || before.machineFor(old).hasCpuOf(after.machineFor(now));
  };
  for (const DatasetPtr& old : before.datasets()) {
    const DatasetPtr now = counterparts.of(*old);
    if (now && !isOnOneCpu(*old, *now)) changedCpu = {before.machineFor(*old), after.machineFor(*now)};
    if (now && (old->hash && now->hash ? old->hash != now->hash : old->measuredBytes != now->measuredBytes))
      changedDatasets.emplace_back(old, now);
    if (now && !(old->notRecorded + now->notRecorded).empty())
      tracesWithGaps.push_back(now->notRecorded.empty() ? old : now);
  }

  // Two rows of one run may be the same configuration, spelled differently.
  std::multimap<RowKey, const Row*> later;
  for (const Row& row : after.rows) later.emplace(row.canonical(), &row);
  std::set<std::string> libraries;
  for (const Row& old : before.rows) {
    const auto [first, last] = later.equal_range(old.with(counterparts.of(*old.dataset)).canonical());
    const auto baseOf = [](const Row& row) { return row.usesBase() ? row.dataset->base->hash : 0; };
    const bool hasOtherBase = first != last && baseOf(*first->second) != baseOf(old);
    rowsWithOtherBase += hasOtherBase;
    const Row* now = first == last || hasOtherBase ? nullptr : later.extract(first).mapped();
    if (!isMeasured(old.status)) continue;
    matches.push_back({resultOf(old), resultOf(now ? *now : Row{old.key()}), !now,
                       !now || isOnOneCpu(*old.dataset, *now->dataset)});
    if (!now) continue;
    rowsNotOk += isMeasured(now->status) && (old.status != Status::Ok || now->status != Status::Ok);
    const CodecPtr& codec = old.spec.codec;
    if (codec->version != now->spec.codec->version && !old.spec.isPlainCopy() &&
        libraries.insert(codec->library).second)
      changedLibraries.emplace_back(codec, now->spec.codec);
  }
  newRows = later.size();
  for (const Row& row : after.rows) {
    if (row.status != Status::Unsupported && !row.spec.isPlainCopy())
      brokenCodecs.insert(row.spec.codec->name);
  }
  for (const Row& row : after.rows) {
    if (isMeasured(row.status)) brokenCodecs.erase(row.spec.codec->name);
  }
}

bool Comparison::hasCommonRows() const { return !std::ranges::all_of(matches, &Match::isAbsent); }

bool Comparison::hasCommonCodecs() const {
  return std::ranges::any_of(
      matches, [](const Match& match) { return !match.isAbsent && !match.before.spec.isPlainCopy(); });
}

double Comparison::paceChange() const {
  std::vector<double> slowings;
  for (const Match& match : matches) {
    if (const auto drift = match.drift(Metric::CompressSpeed)) slowings.push_back(drift->slowing);
  }
  return std::expm1(-medianOf(slowings));
}

size_t Comparison::countFailures(const Gate& gate) const {
  size_t count = 0;
  for (const Match& match : matches) {
    if (match.before.spec.isPlainCopy()) continue;
    count += match.isAbsent && !gate.allowsAbsent;
    for (const Metric metric : gate.metrics) {
      const Change change = match.change(metric);
      // A gate sees many figures, of which some lie just past the noise by chance.
      const double limit = infoOf(metric).kind == MetricInfo::Speed
                               ? std::hypot(gate.allowed, change.noise / (1 + change.noise))
                               : gate.allowed;
      const bool isWorse = change.kind == Change::Kind::Worse || match.hasOutgrownItsBudget(metric);
      count += change.kind == Change::Kind::Lost || (isWorse && change.gain < -limit);
    }
  }
  return count;
}

}  // namespace packscope
