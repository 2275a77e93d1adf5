#pragma once

#include <span>

#include "ui/charts/figure.h"

namespace packscope {

// Values as the steps of a colour scale. Making it takes time; giving it a theme's colours does not.
class Shades {
 public:
  enum class Kind { Rising, Diverging };

  // Row by row. Those beyond `range` get the colour of its end, and those that are not finite are gaps.
  Shades(std::span<const double> values, size_t width, Interval range, Kind kind);

  PlotImage image(Interval x, Interval y, const Theme& theme) const;

 private:
  QImage steps_;
  Interval range_;
  Kind kind_;
  bool hasGaps_ = false;
};

// What shows through an image's gaps: like none of its colours, in grey too.
void paintHatch(QPainter& painter, const QRectF& box, const Theme& theme);

}  // namespace packscope
