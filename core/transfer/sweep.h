#pragma once

#include "core/transfer/study.h"

namespace packscope {

// A study's lanes from 10 Mb/s to 400 Gb/s, or as far as it takes to reach its link and the `others`, at the
// latency of its link.
struct Sweep {
  static constexpr double lowest = 10e6 / 8;
  static constexpr double highest = 400e9 / 8;

  // The bandwidths over which one lane is the winner.
  struct Lead {
    double from;
    double to;
    size_t lane;
  };

  explicit Sweep(const Study& study, std::span<const Link> others = {});

  std::vector<double> bandwidths;
  std::vector<std::vector<double>> seconds;  // By lane, then by bandwidth.
  std::vector<Lead> leads;
};

struct Winner {
  size_t lane;  // Raw, which is 0, wins ties.
  double seconds;
  double rawSeconds;
};

struct WinnerOnLink {
  Link link;
  Winner winner;
};

Winner winnerOn(const Study& study, const Route& route, bool rawCounts = true);

}  // namespace packscope
