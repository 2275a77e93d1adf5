#pragma once

#include "core/transfer/study.h"
#include "ui/charts/figure.h"

// A study's lanes as the parts of a chart.
namespace packscope {

constexpr double bitsPerByte = 8;

PlotAxis bandwidthAxis();  // In bits a second.
PlotAxis timeAxis();

QString linkTooltip(const Link& link);

ErrorBound boundOf(const Lane& lane);
Status statusOf(const Lane& lane);
Marker laneMarker(const Lane& lane, const Theme& theme);

// Still without its values. That of a lane that wins nowhere recedes.
PlotLine laneCurve(const Lane& lane, bool isSelected, bool winsSomewhere, const Theme& theme);
// A piece of the strip above the curves. Its id is the lane's name.
PlotBox winnerBox(const QString& name, const Lane& lane, Interval x, Interval y, const Theme& theme);

}  // namespace packscope
