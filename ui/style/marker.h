#pragma once

#include <QIcon>

#include "core/results/outcome.h"
#include "core/results/row_key.h"
#include "ui/style/theme.h"

class QPainter;

namespace packscope {

struct Marker {
  // Steps are cut into the codec's shape, and a lossy row has a ring around it. None depends on colour.
  enum Sign : unsigned { Dictionary = 1, Stream = 2, Earlier = 4, Filtered = 8, Lossy = 16, Faint = 32 };

  QColor color;
  unsigned shape = 0;
  bool hollow = false;
  unsigned signs = 0;

  // Hollow until its speeds are steady, and faint too until its size is exact.
  Marker showing(Status status) const {
    return {color, shape, status != Status::Ok, signs | (status == Status::Estimated ? Faint : 0U)};
  }
  bool isEstimate() const { return signs & Faint; }
  bool isLossy() const { return signs & Lossy; }
  // How far it reaches from its centre, in radii.
  double reach() const { return isLossy() ? 1.8 : 1.45; }
  quint64 key() const { return quint64{color.rgba()} << 32 | signs << 8 | shape << 1 | unsigned{hollow}; }
};

// Of a line through lossy rows.
constexpr Qt::PenStyle lossyLine = Qt::DashLine;

// The same for a codec everywhere, whatever else is selected.
Marker markerOf(const CodecInfo& codec, const Theme& theme);
Marker markerOf(const RowKey& row, const Theme& theme);

void paintMarker(QPainter& painter, QPointF centre, double radius, const Marker& marker,
                 const QColor& background);

// The marker in the middle of a cached square picture, with a margin.
QPixmap markerSprite(const Marker& marker, double radius, const QColor& background, double pixelRatio);

QIcon markerIcon(const Marker& marker);

}  // namespace packscope
