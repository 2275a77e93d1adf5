#include "core/results/row.h"

#include <algorithm>
#include <array>

namespace packscope {
namespace {

Estimate estimateOf(const Row& row, double Timing::*direction) {
  if (row.samples.empty()) return {row.survey.*direction};
  std::vector<double> seconds(row.samples.size());
  std::ranges::transform(row.samples, seconds.begin(), direction);
  return estimate(std::move(seconds));
}

}  // namespace

std::string_view nameOf(Status status) {
  return std::array{"waiting", "provisional", "ok", "unsupported", "failed", "timeout", "cancelled"}.at(
      static_cast<size_t>(status));
}

Estimate Row::compressSeconds() const { return estimateOf(*this, &Timing::compress); }

Estimate Row::decompressSeconds() const { return estimateOf(*this, &Timing::decompress); }

void Row::record(Outcome outcome) {
  if (outcome.status != Status::Ok) {
    // Being stopped or slow in a later round takes nothing from what was verified.
    if (isMeasured(status) && (outcome.status == Status::Cancelled || outcome.status == Status::Timeout))
      return;
    *this = {key(), outcome.status, std::move(outcome.problem)};
    return;
  }
  if (isMeasured(status)) {
    samples.push_back(outcome.timing);
    for (size_t i = 0; chunks && i < chunks->size(); ++i) {
      ChunkCost& cost = outcome.chunks[i];
      const ChunkCost& before = (*chunks)[i];
      cost = {before.compressedBytes, std::min(cost.compressSeconds, before.compressSeconds),
              std::min(cost.decompressSeconds, before.decompressSeconds)};
    }
  } else {
    *this = {key()};
    survey = outcome.timing;
    surveyedAt = std::time(nullptr);
    if (outcome.timedAlone) samples.push_back(outcome.timing);
    peakMemoryBytes = outcome.peakMemoryBytes;
    for (const ChunkCost& cost : outcome.chunks) compressedBytes += cost.compressedBytes;
  }
  status = samples.size() >= samplesForOk ? Status::Ok : Status::Provisional;
  chunks = std::make_shared<const std::vector<ChunkCost>>(std::move(outcome.chunks));
}

}  // namespace packscope
