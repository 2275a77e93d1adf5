#pragma once

#include "core/transfer/sweep.h"
#include "ui/parts/lane_plot.h"

namespace packscope {

// A study with all that its charts need, which takes too long to work out on the GUI thread.
struct SweptStudy {
  SweptStudy(Study study, std::vector<Link> links);

  Study study;
  Sweep sweep;
  std::vector<std::pair<Link, Winner>> namedLinks;
};

// Time or speed-up against bandwidth. A named link's id is "link:" and its name; a winner's is its spec.
Figure bandwidthFigure(const SweptStudy& swept, const Lane& selected, bool showTime, const Theme& theme);

}  // namespace packscope
