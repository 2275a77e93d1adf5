#pragma once

#include <QPolygonF>

#include "ui/charts/figure.h"

namespace packscope {

// Something that can be pointed at in a figure that is laid out, in the scene's pixels.
struct FigurePart {
  enum Kind { Title, Notice, Caption, Legend, Heading, RowName, Box, Line, Marker, Label };

  Kind kind;
  QRectF box;
  QString text{};  // A box's or a line's name.
  qsizetype panel = 0;
  // Of a marker or a label.
  LabelOwner owner{};
  QPointF anchor{};
  QPolygonF path{};  // Of a line, whose box is only its middle.
};

}  // namespace packscope
