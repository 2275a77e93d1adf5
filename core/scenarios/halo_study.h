#pragma once

#include <map>

#include "core/scenarios/halo_exchange.h"

namespace packscope {

// The halo exchange on two networks, each way, for every lattice and GPU count.
struct HaloStudy {
  struct Series {
    Link link;
    Path path;
    bool overlap;
    bool compressed;
    std::map<std::pair<int, int>, HaloTiming> timings{};  // By side and GPUs.
  };

  // `rows` are codecs measured on `halos`, which are in the order of haloSides.
  HaloStudy(const Route& route, const Link& infiniBand, const std::vector<DatasetPtr>& halos,
            const std::vector<Row>& rows);

  // The first half of the series: plain staged copies first, and with a codec last, if there is one.
  std::span<const Series> onInfiniBand() const { return std::span(series).first(series.size() / 2); }
  const Series& best(int side, int gpus) const;

  Route route;
  std::vector<Series> series;
  std::map<int, Row> bestCodecs;  // By side.
};

}  // namespace packscope
