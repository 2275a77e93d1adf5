#include "core/recommend/recommendation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/transfer/sweep.h"

namespace packscope {
namespace {

// Goes from the link's bandwidth towards `limit` for as long as `lane` wins.
double edgeOfLead(const Study& study, size_t lane, double limit) {
  double bandwidth = study.route.link.bytesPerSecond;
  const double step = limit > bandwidth ? 1.04 : 1 / 1.04;
  for (; (bandwidth < limit) == (step > 1); bandwidth *= step) {
    if (winnerOn(study, study.route.withBandwidth(bandwidth * step)).lane != lane) return bandwidth;
  }
  return limit;
}

std::vector<Row> rowsOf(const Study& study) {
  std::vector<Row> rows;
  for (const Lane& lane : std::span(study.lanes).subspan(1)) rows.push_back(*lane.row);
  return rows;
}

}  // namespace

bool isTooCloseToCall(const Lane& lane, const Lane& best) {
  constexpr double modelError = 0.02;
  return lane.seconds.low() <= best.seconds.high() * (1 + modelError);
}

Recommendation::Recommendation(Study finalists, size_t screenedCount, std::vector<Row> failedRows)
    : study(std::move(finalists)),
      screened(screenedCount),
      failed(std::move(failedRows)),
      steadiness(rowsOf(study)) {
  std::ranges::stable_sort(study.lanes.begin() + 1, study.lanes.end(), {},
                           [](const Lane& lane) { return lane.seconds.proven(&Estimate::high); });
  std::set<std::string> seen;
  std::erase_if(study.lanes, [&](const Lane& lane) { return !seen.insert(lane.name()).second; });

  const size_t first = &study.best() - study.lanes.data();
  ranking.resize(study.lanes.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(
      ranking, {}, [&](size_t lane) { return std::pair(lane != first, study.lanes[lane].seconds.median); });
  const double bandwidth = study.route.link.bytesPerSecond;
  holdsFrom = edgeOfLead(study, first, bandwidth / reachBelow);
  holdsTo = first == 0 ? HUGE_VAL : edgeOfLead(study, first, bandwidth * 1e6);
}

}  // namespace packscope
