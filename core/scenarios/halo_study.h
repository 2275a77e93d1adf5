#pragma once

#include <map>

#include "core/results/row.h"
#include "core/scenarios/halo_exchange.h"

namespace packscope {

// The halo exchange on a network and on APEnet+, each way, for every lattice and GPU count.
struct HaloStudy {
  struct Series {
    Link link;
    Path path;
    bool overlap;
    std::optional<Spec> codec{};
    std::map<std::pair<int, int>, HaloTiming> timings{};  // By side and GPUs.
  };

  // `rows` are codecs measured on the data that stands in for the planes. Of those that shrink it, the
  // fastest for that `side` gets a series.
  HaloStudy(Route route, const std::vector<Row>& rows, int side);

  // The first half of the series: plain staged copies first, and with a codec last, if there is one.
  std::span<const Series> onNetwork() const { return std::span(series).first(series.size() / 2); }
  const Series& best(int side, int gpus) const;

  Route route;
  std::vector<Series> series;
  std::optional<Row> codec;
  std::optional<Row> withoutOurs;  // The next best, if that needs our code.
};

}  // namespace packscope
