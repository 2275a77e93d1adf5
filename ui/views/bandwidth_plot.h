#pragma once

#include "core/transfer/sweep.h"
#include "ui/views/lane_plot.h"

namespace packscope {

// A study with all that its charts need, which takes too long to work out on the GUI thread.
struct SweptStudy {
  SweptStudy(Study study, std::vector<Link> links);

  Study study;
  Sweep sweep;
  std::vector<std::pair<Link, Winner>> namedLinks;
};

// A run that lacks the `wanted` size is shown at its first.
uint64_t chunkSizeAmong(const auto& keys, uint64_t wanted) {
  return keys.empty() || std::ranges::count(keys, wanted, &RowKey::chunkBytes) > 0 ? wanted
                                                                                   : keys[0].chunkBytes;
}

// Time or speed-up against bandwidth. A named link's id is "link:" and its name; a winner's is its spec.
Figure bandwidthFigure(const SweptStudy& swept, const Lane& selected, bool showTime, const Theme& theme);

}  // namespace packscope
