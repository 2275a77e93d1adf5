#pragma once

#include "core/analysis/steadiness.h"
#include "core/transfer/study.h"

namespace packscope {

// Whether `lane` could be as fast as `best`, given their intervals and the model's own error.
bool isTooCloseToCall(const Lane& lane, const Lane& best);

// What a search found.
struct Recommendation {
  // The search looks at links down to this many times slower, so it claims nothing below that.
  static constexpr double reachBelow = 4;

  // Keeps each configuration at its best chunk size.
  Recommendation(Study finalists, size_t screenedCount, std::vector<Row> failedRows = {});

  Study study;
  size_t screened;
  std::vector<Row> failed;  // One for each configuration that is ruled out.
  Steadiness steadiness;

  // The bandwidths between which the best stays the fastest of the finalists; `to` may be infinite.
  double holdsFrom = 0;
  double holdsTo = 0;

  // The best first, which may be raw, and then by time.
  std::vector<size_t> ranking{};

  const Lane& best() const { return study.lanes[ranking[0]]; }
  const Lane* runnerUp() const { return ranking.size() > 1 ? &study.lanes[ranking[1]] : nullptr; }
};

}  // namespace packscope
