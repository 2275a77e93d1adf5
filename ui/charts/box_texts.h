#pragma once

#include "ui/charts/plot_geometry.h"

namespace packscope {

struct BoxText {
  qsizetype box;
  QString text;
  QRectF place;
  QLineF leader{};  // To a band that is too narrow for it.
};

QFont boxFont(const Medium& medium);

// Of the bands that are too narrow, as many as there is room for are named above their strip: first those
// that no curve's label and colour explain, then the widest.
QList<BoxText> placeBoxTexts(const PlotGeometry& geometry);

}  // namespace packscope
