#pragma once

#include <QIcon>

#include "core/codecs/codec_info.h"
#include "ui/style/theme.h"

class QPainter;

namespace packscope {

struct Marker {
  QColor color;
  unsigned shape = 0;
  bool hollow = false;
};

// No shape reaches further from its centre, in radii.
constexpr double markerReach = 1.45;

// The same for a codec everywhere, whatever else is selected.
Marker markerOf(const CodecInfo& codec, const Theme& theme);

void paintMarker(QPainter& painter, QPointF centre, double radius, const Marker& marker,
                 const QColor& background);

// The marker in the middle of a cached square picture, with a margin.
QPixmap markerSprite(const Marker& marker, double radius, const QColor& background, double pixelRatio);

QIcon markerIcon(const Marker& marker);

}  // namespace packscope
