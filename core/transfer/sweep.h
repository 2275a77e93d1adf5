#pragma once

#include "core/transfer/study.h"

namespace packscope {

// A study's lanes from 10 Mb/s to 400 Gb/s, at the latency of its link.
struct Sweep {
  static constexpr double lowest = 10e6 / 8;
  static constexpr double highest = 400e9 / 8;

  struct Reign {
    double from;
    double to;
    size_t lane;
  };

  explicit Sweep(const Study& study);

  std::vector<double> bandwidths;
  std::vector<std::vector<double>> seconds;  // By lane, then by bandwidth.
  std::vector<Reign> reigns;                 // Which lane is fastest where.
};

struct Winner {
  size_t lane;  // Raw, which is 0, wins ties.
  double seconds;
  double rawSeconds;
};

Winner winnerOn(const Study& study, const Link& link);

}  // namespace packscope
