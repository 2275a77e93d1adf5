#include "core/results/row.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace packscope {
namespace {

Estimate estimateOf(const Row& row, double Timing::*direction) {
  return row.samples.counted.empty() ? estimateOfOne(row.survey.*direction)
                                     : row.samples.estimate(direction, row.sensitivityOf(direction));
}

}  // namespace

std::string_view nameOf(Status status) {
  return std::array{"waiting", "provisional", "ok",        "unsupported",
                    "failed",  "timeout",     "cancelled", "estimated"}
      .at(static_cast<size_t>(status));
}

Estimate Row::compressSeconds() const { return estimateOf(*this, &Timing::compress); }

Estimate Row::decompressSeconds() const { return estimateOf(*this, &Timing::decompress); }

Sensitivity Row::sensitivityOf(double Timing::*direction) const {
  return samples.sensitivityOf(direction, dataset->measuredBytes, peakMemoryBytes);
}

void Row::record(Outcome outcome) {
  if (outcome.status != Status::Ok) {
    // Being stopped or slow in a later round takes nothing from what was verified.
    if (isMeasured(status) && (outcome.status == Status::Cancelled || outcome.status == Status::Timeout))
      return;
    *this = {key(), outcome.status, std::move(outcome.problem)};
    return;
  }
  if (hasExactSize(status)) {
    samples.add({outcome.timing, outcome.pace}, outcome.calm);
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
    if (outcome.timedAlone) samples.add({outcome.timing, outcome.pace}, outcome.calm);
    peakMemoryBytes = outcome.peakMemoryBytes;
    problem = std::move(outcome.problem);
    contextsAtOnce = outcome.contextsAtOnce;
    setup = outcome.setup;
    distortion = outcome.distortion;
    // Where nothing moved, the first item that was allowed to stands for all.
    for (size_t i = distortion.item; bound && i < dataset->items.size() && worst.bound == 0; ++i) {
      const DatasetItem& item = dataset->items[i];
      if (const double amount = bound.forItem(item); amount > 0)
        worst = {item.name, item.meaning.unit, amount};
    }
    for (const ChunkCost& cost : outcome.chunks) compressedBytes += cost.compressedBytes;
  }
  if (dataset->isPreview()) {
    status = Status::Estimated;
    samples = {};
    peakMemoryBytes = 0;
    excerptBytes = dataset->measuredBytes;
    sizeInterval = spec.isPlainCopy() ? 0 : std::expm1(dataset->previewError);
    return;
  }
  status = samples.countAlone() >= samplesForOk ? Status::Ok : Status::Provisional;
  if (dataset->hasFewMessages())
    chunks = std::make_shared<const std::vector<ChunkCost>>(std::move(outcome.chunks));
}

void Row::recordPair(const Outcome& own, const Spec& other, const Outcome& theirs) {
  if (std::exchange(baseline, other.text) != other.text) pairs = {};
  isPairedWithTwin =
      spec.codec->isOtherBuild() && canonical().spec.textWithoutBuild() == other.canonicalText();
  // Each time is in units of its own clock, so the pair's is 1.
  const double clocks = own.pace.clockSeconds > 0 && theirs.pace.clockSeconds > 0
                            ? own.pace.clockSeconds / theirs.pace.clockSeconds
                            : 1;
  const Timing factors{theirs.timing.compress / own.timing.compress * clocks,
                       theirs.timing.decompress / own.timing.decompress * clocks};
  pairs.add({factors,
             {1, std::max(own.pace.crowding, theirs.pace.crowding),
              std::max(own.pace.lostShare, theirs.pace.lostShare),
              own.pace.isBesidePackscope || theirs.pace.isBesidePackscope}},
            theirs.calm);
}

}  // namespace packscope
