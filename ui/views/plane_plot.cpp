#include "ui/views/plane_plot.h"

#include <cmath>

namespace packscope {

Plot planePlot(const Slice& slice, const Shades& shades, const Theme& theme) {
  const Interval across{static_cast<double>(slice.left), static_cast<double>(slice.left + slice.width)};
  const Interval down{-static_cast<double>(slice.top + slice.height), -static_cast<double>(slice.top)};
  const auto index = [](double value) {
    return value == std::floor(value) ? QString::number(std::abs(value), 'f', 0) : QString();
  };
  Plot plot{.x = {{}, false, across, index},
            .y = {{}, false, down, index},
            .image = shades.image(across, down, theme)};
  if (plot.image->hasGaps) plot.legend << LegendEntry{gapName, {}, LegendEntry::Kind::Hatch};
  return plot;
}

}  // namespace packscope
