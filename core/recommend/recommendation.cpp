#include "core/recommend/recommendation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/transfer/sweep.h"

namespace packscope {
namespace {

std::string describe(const Lane& lane) {
  if (!lane.row) return "raw";
  return fmt::format("{} {}", lane.label(),
                     lane.chunkBytes ? "in " + formatExactSize(lane.chunkBytes) + " chunks" : "unchunked");
}

// Goes from the link's bandwidth towards `limit` for as long as `lane` wins.
double edgeOfReign(const Study& study, size_t lane, double limit) {
  double bandwidth = study.route.link.bytesPerSecond;
  const double step = limit > bandwidth ? 1.04 : 1 / 1.04;
  for (; (bandwidth < limit) == (step > 1); bandwidth *= step) {
    if (winnerOn(study, study.route.withBandwidth(bandwidth * step).link).lane != lane) return bandwidth;
  }
  return limit;
}

}  // namespace

Recommendation::Recommendation(Study finalists, size_t screenedCount)
    : study(std::move(finalists)), screened(screenedCount) {
  std::ranges::stable_sort(study.lanes.begin() + 1, study.lanes.end(), {}, &Lane::seconds);
  std::set<std::string> seen;
  std::erase_if(study.lanes, [&](const Lane& lane) { return !seen.insert(lane.spec()).second; });

  const size_t first = &study.best() - study.lanes.data();
  ranking.resize(study.lanes.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, {},
                           [&](size_t lane) { return std::pair(lane != first, study.lanes[lane].seconds); });
  const double bandwidth = study.route.link.bytesPerSecond;
  holdsFrom = edgeOfReign(study, first, bandwidth / reachBelow);
  holdsTo = first == 0 ? HUGE_VAL : edgeOfReign(study, first, bandwidth * 1e6);
}

std::string Recommendation::text() const {
  const Lane& winner = best();
  std::string text = winner.row ? fmt::format("Use {}: {} on {}, {} times as fast as raw.", describe(winner),
                                              formatDuration(winner.seconds), study.route.link.title,
                                              formatNumber(study.speedup(winner)))
                                : fmt::format("Send raw (none): {} on {}.", formatDuration(winner.seconds),
                                              study.route.link.title);
  text += study.projection(winner);
  if (const Lane* second = runnerUp()) {
    const double margin = second->seconds - winner.seconds;
    text +=
        fmt::format(" The runner-up, {}, {}.", describe(*second),
                    margin <= winner.noiseSeconds + second->noiseSeconds
                        ? "ties with it"
                        : fmt::format("takes {}% longer", formatNumber(margin / winner.seconds * 100, 2)));
  }
  return text + fmt::format(" This holds from {} {}.", formatBitRate(holdsFrom),
                            std::isinf(holdsTo) ? "up" : "to " + formatBitRate(holdsTo));
}

Table Recommendation::table() const {
  const Table lanes = study.table();
  Table ranked{lanes.columns};
  ranked.columns.insert(ranked.columns.end(), {"margin_pct", "holds_from_mb_s", "holds_to_mb_s"});
  for (const size_t lane : ranking) {
    std::vector<Cell>& row = ranked.rows.emplace_back(lanes.rows[lane]);
    const bool isBest = lane == ranking[0];
    row.insert(row.end(), {(study.lanes[lane].seconds / best().seconds - 1) * 100,
                           isBest ? Cell(holdsFrom / bytesPerMB) : Cell(),
                           isBest && !std::isinf(holdsTo) ? Cell(holdsTo / bytesPerMB) : Cell()});
  }
  return ranked;
}

}  // namespace packscope
