#pragma once

#include <QSet>
#include <map>

#include "core/base/table.h"
#include "core/scenarios/halo_exchange.h"
#include "ui/charts/figure.h"

namespace packscope {

// The halo exchange on two networks, each way, for every lattice and GPU count.
class HaloStudy {
 public:
  // `rows` are codecs measured on `halos`, which are in the order of haloSides.
  HaloStudy(const Route& route, const Link& infiniBand, const std::vector<DatasetPtr>& halos,
            const std::vector<Row>& rows);

  // Against GPU count at one `side`, and against the side at one count of `gpus`.
  Figure figure(int side, int gpus, const QSet<QString>& hidden, const Theme& theme) const;
  Table table() const;
  QString verdict(int side, int gpus) const;

 private:
  struct Series {
    Link link;
    Path path;
    bool overlap;
    bool compressed;
    std::map<std::pair<int, int>, HaloTiming> timings{};  // By side and GPUs.

    QString way() const;
  };

  Route route_;
  std::vector<Series> series_;
  std::map<int, Row> bestCodecs_;  // By side.
};

}  // namespace packscope
