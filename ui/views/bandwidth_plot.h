#pragma once

#include "core/transfer/sweep.h"
#include "ui/views/lane_plot.h"

namespace packscope {

// A study with all that its charts need, which takes too long to work out on the GUI thread.
struct SweptStudy {
  SweptStudy(Study measured, const std::vector<Link>& otherLinks);

  Study study;
  Sweep sweep;
  std::vector<WinnerOnLink> links;  // That were asked about, the route's first.
};

// A run that lacks the `wanted` size is shown at its first.
uint64_t chunkSizeAmong(const auto& keys, uint64_t wanted) {
  return keys.empty() || std::ranges::count(keys, wanted, &RowKey::chunkBytes) > 0 ? wanted
                                                                                   : keys[0].chunkBytes;
}

// Time or speed-up against bandwidth: the links that were asked about, and the few curves that matter on
// them. Each of the `offered` links is a dot to click. A link's id is "link:" and its name; a winner's is its
// lane's name.
Figure bandwidthFigure(const SweptStudy& swept, const Lane& selected, bool showTime, const Theme& theme,
                       const std::vector<Link>& offered = {});

}  // namespace packscope
