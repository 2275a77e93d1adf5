#include "core/scenarios/halo_study.h"

#include <algorithm>

#include "core/analysis/result.h"

namespace packscope {

HaloStudy::HaloStudy(const Route& given, const Link& infiniBand, const std::vector<DatasetPtr>& halos,
                     const std::vector<Row>& rows)
    : route(given) {
  for (size_t i = 0; i < halos.size(); ++i) {
    const int side = haloSides.at(i);
    const auto time = [&](const Row& row) {
      return simulateHalo({side, 2, {infiniBand, route.bus, route.pageable, route.threads}, false, &row})
          .secondsPerSpin;
    };
    for (const Row& row : rows) {
      // A codec that shrinks nothing is only the cost of its attempt, and would win by giving up soonest.
      if (row.dataset != halos[i] || !canSimulate(row) || resultOf(row).ratio() <= 1) continue;
      if (!bestCodecs.contains(side) || time(row) < time(bestCodecs.at(side)))
        bestCodecs.insert_or_assign(side, row);
    }
  }
  for (const Link& link : {infiniBand, findLink(linkPresets(), "apenet")}) {
    for (const Path path : {Path::Staged, Path::Direct}) {
      for (const bool overlap : {false, true}) series.push_back({link, path, overlap, false});
    }
    if (bestCodecs.size() == haloSides.size()) series.push_back({link, Path::Staged, true, true});
  }
  for (Series& one : series) {
    const Route way{one.link, route.bus, route.pageable, route.threads, route.schedule, one.path};
    for (const int side : haloSides) {
      for (const int gpus : haloGpuCounts) {
        one.timings[{side, gpus}] =
            simulateHalo({side, gpus, way, one.overlap, one.compressed ? &bestCodecs.at(side) : nullptr});
      }
    }
  }
}

const HaloStudy::Series& HaloStudy::best(int side, int gpus) const {
  return *std::ranges::max_element(onInfiniBand(), {}, [&](const Series& one) {
    return one.timings.at({side, gpus}).efficiency;
  });
}

}  // namespace packscope
