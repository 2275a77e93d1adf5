#pragma once

#include "ui/charts/figure.h"

namespace packscope {

// Something that can be pointed at in a figure that is laid out, in the scene's pixels.
struct FigurePart {
  enum Kind { Title, Notice, Caption, Legend, Heading, RowName, Box, Marker, Label };

  Kind kind;
  QRectF box;
  QString text{};  // A box's name.
  qsizetype panel = 0;
  // Of a marker or a label.
  LabelOwner owner{};
  QPointF anchor{};
};

}  // namespace packscope
