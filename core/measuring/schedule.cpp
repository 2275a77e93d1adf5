#include "core/measuring/schedule.h"

#include <algorithm>
#include <map>

#include "core/worker/pass_timer.h"

namespace packscope {
namespace {

constexpr size_t usualSamples = 5;
constexpr size_t mostSamples = 25;
constexpr double steadyError = 0.01;

// Follows timePass: a long pass is timed as it is, a short one after a warm-up and in a batch.
Seconds sampleCost(const Row& row) {
  Seconds cost{0.002 + static_cast<double>(row.dataset->measuredBytes) / 1e9};
  for (const Seconds pass :
       {Seconds(row.compressSeconds().median), Seconds(row.decompressSeconds().median)}) {
    cost +=
        pass >= refineRule.keepFirstPassAbove ? pass : pass + std::max(pass, 1.5 * refineRule.shortestBatch);
  }
  return cost;
}

size_t samplesLacking(const Row& row, size_t wanted) { return wanted - std::min(wanted, row.samples.size()); }

// For each row, how many times faster it would have to compress to reach the frontier: 1 on it.
std::vector<double> distancesToFrontier(const std::vector<RowPtr>& rows) {
  std::map<RowKey, std::vector<size_t>> groups;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (isMeasured(rows[i]->status)) groups[rows[i]->conditions()].push_back(i);
  }
  std::vector<double> distances(rows.size());
  for (auto& [dataset, group] : groups) {
    std::ranges::sort(group, {}, [&](size_t i) { return rows[i]->compressedBytes; });
    double fastest = rows[group[0]]->compressSeconds().median;
    for (const size_t i : group) {
      const double seconds = rows[i]->compressSeconds().median;
      fastest = std::min(fastest, seconds);
      distances[i] = fastest > 0 ? seconds / fastest : 1;
    }
  }
  return distances;
}

}  // namespace

Seconds roughSurveyCost(const Row& row) {
  return Seconds(0.005 + static_cast<double>(row.dataset->measuredBytes) /
                             row.spec.codec->roughBytesPerSecond(row.spec.level));
}

std::vector<size_t> surveyOrder(const std::vector<RowPtr>& rows) {
  std::vector<size_t> order;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i]->status == Status::Pending) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](size_t i) { return roughSurveyCost(*rows[i]); });
  return order;
}

bool lastJobDominates(const std::vector<RowPtr>& rows, const std::vector<size_t>& order) {
  Seconds all{0};
  for (const size_t index : order) all += roughSurveyCost(*rows[index]);
  return order.size() > 1 && roughSurveyCost(*rows[order.back()]) > all / 2;
}

bool isSteady(const Row& row) {
  const size_t count = row.samples.size();
  if (count >= mostSamples) return true;
  const Estimate compress = row.compressSeconds();
  const Estimate decompress = row.decompressSeconds();
  // Three samples can agree by luck, which is likelier the shorter they are.
  constexpr double longSampleSeconds = 0.3;
  return count >= (compress.median + decompress.median > longSampleSeconds ? samplesForOk : usualSamples) &&
         std::max(relativeError(compress, count), relativeError(decompress, count)) <= steadyError;
}

bool RefineSchedule::wantsSample(size_t index) const {
  const Row& row = *rows_[index];
  const bool lacksChunks = !row.chunks;  // It was saved without them.
  const bool lastJobGaveNothing = row.samples.size() < offered_[index];
  return isMeasured(row.status) && !lastJobGaveNothing && (!isSteady(row) || lacksChunks);
}

// The budget goes first to making rows ok, as many and as near the frontier as it can pay for. A row
// that cannot get there gets nothing, and rows that are ok get what is over.
void RefineSchedule::planRound(Seconds budgetLeft) {
  const std::vector<double> distances = distancesToFrontier(rows_);
  struct Claim {
    bool isOk;
    double weight;
    Seconds cost;
    size_t index;
    auto operator<=>(const Claim&) const = default;
  };
  std::vector<Claim> claims;
  for (size_t i = 0; i < rows_.size(); ++i) {
    if (!wantsSample(i)) continue;
    const size_t lacking = samplesLacking(*rows_[i], samplesForOk);
    const Seconds cost = sampleCost(*rows_[i]) * std::max<size_t>(lacking, 1);
    claims.push_back({lacking == 0, cost.count() * distances[i], cost, i});
  }
  std::sort(claims.begin(), claims.end());
  for (const Claim& claim : claims) {
    if (claim.cost > budgetLeft) continue;
    budgetLeft -= claim.cost;
    round_.push_back(claim.index);
  }
  std::ranges::stable_sort(round_, {},
                           [&](size_t i) { return std::pair(rows_[i]->status == Status::Ok, distances[i]); });
}

std::optional<size_t> RefineSchedule::next(Seconds budgetLeft) {
  while (!round_.empty() && sampleCost(*rows_[round_.front()]) > budgetLeft) round_.pop_front();
  if (round_.empty()) planRound(budgetLeft);
  if (round_.empty()) return std::nullopt;
  const size_t index = round_.front();
  round_.pop_front();
  offered_[index] = rows_[index]->samples.size() + 1;
  return index;
}

Seconds RefineSchedule::timeWanted() const {
  Seconds wanted{0};
  for (size_t i = 0; i < rows_.size(); ++i) {
    if (rows_[i]->status == Status::Pending) wanted += roughSurveyCost(*rows_[i]) * usualSamples;
    if (wantsSample(i))
      wanted += sampleCost(*rows_[i]) * std::max<size_t>(samplesLacking(*rows_[i], usualSamples), 2);
  }
  return wanted;
}

}  // namespace packscope
