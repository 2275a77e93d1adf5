#pragma once

#include <cmath>

#include "ui/charts/figure.h"

namespace packscope {

// Maps an axis's values to positions, which are linear on the screen. Qt Charts' own logarithmic
// axis labels only powers of ten, so its axes are given positions and our ticks.
class Scale {
 public:
  Scale() = default;

  // Shows `values` with a margin, unless the axis has a range of its own.
  Scale(const PlotAxis& axis, const std::vector<double>& values);

  double position(double value) const;
  Interval shown() const { return shown_; }
  Interval shownValues() const { return {valueAt(shown_.low), valueAt(shown_.high)}; }
  void show(Interval positions);

  // 0 at the low end and 1 at the high one.
  double fraction(double value) const { return (position(value) - shown_.low) / (shown_.high - shown_.low); }
  double valueAtFraction(double fraction) const {
    return valueAt(std::lerp(shown_.low, shown_.high, fraction));
  }

  // Round values, as many as fit in `pixels` with `gapPixels` between them.
  QList<Tick> ticks(double pixels, double gapPixels) const;

 private:
  double valueAt(double position) const;

  PlotAxis axis_;
  Interval shown_;
};

}  // namespace packscope
