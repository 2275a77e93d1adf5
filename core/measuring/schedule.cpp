#include "core/measuring/schedule.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/worker/pass_timer.h"

namespace packscope {
namespace {

constexpr size_t usualSamples = 10;

bool hasErrorsUpTo(const Samples& samples, double most) {
  return std::ranges::all_of(std::array{&Timing::compress, &Timing::decompress},
                             [&](auto direction) { return samples.estimate(direction).ownError() <= most; });
}

// A slow row that scatters would otherwise hold up the end, for an interval that stays wide.
bool isEnoughForABriefRun(const Samples& samples, double shareOfBudgetEach) {
  constexpr size_t plenty = 8;
  const size_t calm = samples.countCalm();
  if (calm >= plenty || samples.taken() >= mostSamples) return true;
  return calm >= samplesForOk &&
         (shareOfBudgetEach * static_cast<double>(calm + 1) > 0.1 || hasErrorsUpTo(samples, 0.05));
}

// Follows timePass: a long pass is timed as it is, a short one after a warm-up and in a batch.
Seconds sampleCost(const Dataset& dataset, const Timing& timing) {
  Seconds cost{0.002 + static_cast<double>(dataset.measuredBytes) / 1e9};
  for (const Seconds pass : {Seconds(timing.compress), Seconds(timing.decompress)}) {
    cost +=
        pass >= refineRule.keepFirstPassAbove ? pass : pass + std::max(pass, 1.5 * refineRule.shortestBatch);
  }
  return cost;
}

Seconds sampleCost(const Row& row) {
  return sampleCost(*row.dataset, {row.compressSeconds().median, row.decompressSeconds().median});
}

size_t samplesLacking(const Row& row, size_t wanted) {
  return wanted - std::min(wanted, row.samples.countAlone());
}

}  // namespace

Seconds roughPass(const RowKey& key) {
  return Seconds(static_cast<double>(key.dataset->measuredBytes) /
                 key.spec.codec->roughBytesPerSecond(key.spec.level));
}

Seconds roughSurveyCost(const RowKey& key) { return Seconds(0.005) + roughPass(key); }

Seconds roughRefineCost(const RowKey& key) {
  return usualSamples * sampleCost(*key.dataset, {roughPass(key).count(), 0});
}

std::vector<double> distancesToFrontier(const std::vector<RowPtr>& rows) {
  std::map<RowKey, std::vector<size_t>> groups;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (isMeasured(rows[i]->status)) groups[rows[i]->conditions()].push_back(i);
  }
  std::vector<double> distances(rows.size());
  for (auto& [dataset, group] : groups) {
    std::ranges::sort(group, {}, [&](size_t i) {
      return static_cast<double>(rows[i]->compressedBytes) / (1 + rows[i]->sizeInterval);
    });
    double fastest = rows[group[0]]->compressSeconds().median;
    for (const size_t i : group) {
      const double seconds = rows[i]->compressSeconds().median;
      fastest = std::min(fastest, seconds);
      distances[i] = fastest > 0 ? seconds / fastest : 1;
    }
  }
  return distances;
}

bool isSteady(const Samples& samples, double passSeconds) {
  constexpr size_t plenty = 30;
  const size_t calm = samples.countCalm();
  if (calm >= plenty || samples.taken() >= mostSamples) return true;
  // Three samples can agree by luck, which is likelier the shorter they are.
  constexpr double longSampleSeconds = 0.3;
  if (calm < (passSeconds > longSampleSeconds ? samplesForOk : usualSamples)) return false;
  return hasErrorsUpTo(samples, 0.025);
}

std::map<size_t, size_t> partnersOf(const std::vector<RowKey>& keys, const std::optional<Spec>& baseline) {
  std::map<size_t, size_t> partners;
  if (!baseline &&
      std::ranges::none_of(keys, [](const RowKey& key) { return key.spec.codec->isOtherBuild(); }))
    return partners;
  std::map<RowKey, size_t> indices;
  for (size_t i = 0; i < keys.size(); ++i) indices.try_emplace(baseline ? keys[i] : keys[i].canonical(), i);
  for (size_t i = 0; i < keys.size(); ++i) {
    RowKey other = baseline ? keys[i].with(*baseline).within({}) : keys[i].canonical();
    if (!baseline && !other.spec.codec->isOtherBuild()) continue;
    if (!baseline) other.spec.text = other.spec.textWithoutBuild();
    if (const auto found = indices.find(other);
        found != indices.end() && found->second != i && !keys[i].spec.isPlainCopy())
      partners[i] = found->second;
  }
  return partners;
}

RefineSchedule::RefineSchedule(const std::vector<RowPtr>& rows, Seconds budget,
                               const std::optional<Spec>& baseline, bool hasDeadline)
    : rows_(rows), budget_(budget), hasDeadline_(hasDeadline), offered_(rows.size()) {
  std::vector<RowKey> keys;
  for (const RowPtr& row : rows) keys.push_back(row->key());
  baselines_ = partnersOf(keys, baseline);
}

std::optional<size_t> RefineSchedule::baselineOf(size_t index) const {
  const auto found = baselines_.find(index);
  if (found == baselines_.end() || !hasExactSize(rows_[found->second]->status)) return std::nullopt;
  return found->second;
}

// More samples on a calm machine would narrow the intervals only a little. Pairs, and a longer budget, ask
// for that little.
bool RefineSchedule::isBrief() const {
  return isMachineCalm_ && baselines_.empty() && !hasDeadline_ && budget_ <= Seconds(10);
}

Seconds RefineSchedule::shortestSpan() const { return std::min(budget_ / (isBrief() ? 5 : 2), Seconds(5)); }

bool RefineSchedule::wantsSample(size_t index) const {
  const Row& row = *rows_[index];
  const bool lastJobGaveNothing = row.samples.taken() < offered_[index];
  if (!hasExactSize(row.status) || lastJobGaveNothing) return false;
  if (!row.chunks && row.dataset->hasFewMessages()) return true;  // It was saved without them.
  // Samples that are taken close together share their luck, so even steady rows go on for a while.
  const bool isTooSoon = rounds_ > 0 && spent_ < shortestSpan();
  const auto wantsMore = [&](const Samples& samples) {
    return (isTooSoon && samples.taken() < mostSamples) ||
           !(isBrief() ? isEnoughForABriefRun(samples, costOf(index) / budget_)
                       : isSteady(samples, row.survey.compress + row.survey.decompress));
  };
  const std::optional<size_t> baseline = baselineOf(index);
  return wantsMore(row.samples) ||
         (baseline && (row.baseline != rows_[*baseline]->spec.text || wantsMore(row.pairs)));
}

Seconds RefineSchedule::costOf(size_t index) const {
  const std::optional<size_t> baseline = baselineOf(index);
  return sampleCost(*rows_[index]) + (baseline ? sampleCost(*rows_[*baseline]) : Seconds(0));
}

// The budget goes first to making rows ok, as many and as near the frontier as it can pay for. A row
// that cannot get there gets nothing, and rows that are ok get what is over.
void RefineSchedule::planRound() {
  size_t taken = 0;
  size_t calm = 0;
  for (const RowPtr& row : rows_) {
    taken += row->samples.taken();
    calm += row->samples.countCalm();
  }
  isMachineCalm_ = 5 * calm >= 4 * taken;
  Seconds budgetLeft = budget_ - spent_;
  const std::vector<double> distances = distancesToFrontier(rows_);
  struct Claim {
    bool isOk;
    double weight;
    Seconds cost;
    size_t index;
    auto operator<=>(const Claim&) const = default;
  };
  std::vector<Claim> claims;
  std::set<size_t> timedInPairs;
  for (size_t i = 0; i < rows_.size(); ++i) {
    if (!wantsSample(i)) continue;
    if (const auto baseline = baselineOf(i); baseline && costOf(i) * samplesForOk < budgetLeft)
      timedInPairs.insert(*baseline);
    const size_t lacking = samplesLacking(*rows_[i], samplesForOk);
    const Seconds cost = costOf(i) * std::max<size_t>(lacking, 1);
    claims.push_back({lacking == 0, cost.count() * distances[i], cost, i});
  }
  ++rounds_;
  std::sort(claims.begin(), claims.end());
  // Calm spells are scarce, so rows that have had their share give way to those that are short of them.
  const auto isShortOfCalm = [this](const Claim& claim) {
    const Samples& samples = rows_[claim.index]->samples;
    return samples.countCalm() < samplesForOk && samples.taken() < 2 * usualSamples &&
           claim.cost < (budget_ - spent_) / 2;
  };
  if (std::ranges::any_of(claims, isShortOfCalm))
    std::erase_if(claims, [this](const Claim& claim) {
      return rows_[claim.index]->samples.countCalm() > samplesForOk && !baselineOf(claim.index);
    });
  for (const Claim& claim : claims) {
    if (claim.cost > budgetLeft || timedInPairs.contains(claim.index)) continue;
    budgetLeft -= claim.cost;
    round_.push_back(claim.index);
  }
  std::ranges::stable_sort(round_, {},
                           [&](size_t i) { return std::pair(rows_[i]->status == Status::Ok, distances[i]); });
}

std::optional<RefineSchedule::Turn> RefineSchedule::next(Seconds spent) {
  spent_ = spent;
  while (!round_.empty() && (costOf(round_.front()) > budget_ - spent || !wantsSample(round_.front())))
    round_.pop_front();
  if (round_.empty()) planRound();
  if (round_.empty()) return std::nullopt;
  const size_t index = round_.front();
  round_.pop_front();
  offered_[index] = rows_[index]->samples.taken() + 1;
  return Turn{index, baselineOf(index), rounds_};
}

Seconds RefineSchedule::timeWanted() const {
  const size_t usual = isBrief() ? samplesForOk + 1 : usualSamples;
  Seconds wanted{0};
  for (size_t i = 0; i < rows_.size(); ++i) {
    if (rows_[i]->status == Status::Pending) wanted += roughSurveyCost(*rows_[i]) * usual;
    if (wantsSample(i)) wanted += costOf(i) * std::max<size_t>(samplesLacking(*rows_[i], usual), 2);
  }
  return std::clamp(wanted, std::max(shortestSpan() - spent_, Seconds(0)),
                    std::max(budget_ - spent_, Seconds(0)));
}

}  // namespace packscope
