#pragma once

#include "core/transfer/study.h"
#include "ui/charts/figure.h"

namespace packscope {

// What each stage does when, in the local lane, the raw one and one with a codec.
struct Timeline {
  struct Track {
    std::vector<Span> spans{};
    double seconds = 0;
    // A volume has too many chunks to draw. Each stage then has one span, and this share of it is work.
    std::map<Stage, double> busyShares{};
  };

  Timeline(const Study& study, const Lane& lane);

  Track local;
  Track raw;
  Track coded;  // Empty if `lane` is the raw one.
  QString codecLabel;
  uint64_t volumeBytes;
};

Figure timelineFigure(const Timeline& timeline, const Theme& theme);

}  // namespace packscope
