#pragma once

#include "ui/charts/figure.h"
#include "ui/charts/label_layout.h"

namespace packscope {

class PlotGeometry;

struct PlotLabel : LabelLayout::Place {
  LabelOwner owner;
  QString text;
  QPointF anchor;            // From which a move of it counts.
  bool isUpright = false;    // Its text runs upwards.
  bool coversLines = false;  // It is a rule's or a note's, and had no clear place.
};

struct PlotLabels {
  QList<PlotLabel> placed{};
  qsizetype missing = 0;  // Of prominent points, named lines and rules.
};

// Those that the user has moved come first, then notes, rules, lines and points.
PlotLabels placeLabels(const PlotGeometry& geometry);

}  // namespace packscope
