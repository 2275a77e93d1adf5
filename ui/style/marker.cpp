#include "ui/style/marker.h"

#include <QPainter>
#include <QPixmapCache>
#include <cmath>
#include <numbers>

#include "core/base/hash.h"

namespace packscope {
namespace {

// Corners alternate between two radii. The radii make the shapes look equally heavy.
QPolygonF polygon(int corners, double outer, double inner, double turnDegrees) {
  QPolygonF points;
  for (int i = 0; i < corners; ++i) {
    const double angle = (turnDegrees / 180 + 2.0 * i / corners) * std::numbers::pi;
    points << QPointF(std::sin(angle), -std::cos(angle)) * (i % 2 ? inner : outer);
  }
  return points;
}

QPolygonF cross(double turnDegrees) {
  QPolygonF points;
  for (int arm = 0; arm < 4; ++arm) {
    points << QTransform()
                  .rotate(turnDegrees + 90 * arm)
                  .map(QPolygonF({{-0.42, -1.15}, {0.42, -1.15}, {0.42, -0.42}}));
  }
  return points;
}

// Shape 0, the circle, has no corners. With 11 colours, 10 shapes give 110 different markers.
const QList<QPolygonF>& shapes() {
  static const QList<QPolygonF> all{{},
                                    polygon(10, Marker().reach(), 0.68, 0),
                                    polygon(3, 1.35, 1.35, 0),
                                    polygon(4, 1.22, 1.22, 45),
                                    polygon(3, 1.35, 1.35, 180),
                                    polygon(4, 1.28, 1.28, 0),
                                    cross(0),
                                    cross(45),
                                    polygon(5, 1.18, 1.18, 0),
                                    polygon(3, 1.35, 1.35, 90)};
  return all;
}

void paintSteps(QPainter& painter, QPointF centre, double radius, unsigned signs, const QColor& color) {
  painter.setPen(QPen(color, radius * 0.28, Qt::SolidLine, Qt::FlatCap));
  for (const auto& [sign, half] : {std::pair{Marker::Stream, QPointF(1.15, 0)},
                                   {Marker::Earlier, {0, 1.15}},
                                   {Marker::Filtered, {0.8, -0.8}},
                                   {Marker::Dictionary, {0.8, 0.8}}}) {
    if (signs & sign) painter.drawLine(centre - half * radius, centre + half * radius);
  }
}

}  // namespace

Marker markerOf(const CodecInfo& codec, const Theme& theme) {
  // Markers up to here belong to the codecs that come with Packscope.
  constexpr unsigned reserved = 66;
  constexpr unsigned distinct = 110;
  const uint64_t hash = xxh3(codec.name);
  const unsigned index = codec.marker ? codec.marker - 1 : reserved + hash % (distinct - reserved);
  // Another build keeps the codec's colour.
  const uint64_t shape = index + (codec.isOtherBuild() ? 1 + hash % (shapes().size() - 1) : 0);
  return {theme.series(index), static_cast<unsigned>(shape % shapes().size())};
}

Marker markerOf(const RowKey& row, const Theme& theme) {
  Marker marker = markerOf(*row.spec.codec, theme);
  const Steps& steps = row.spec.steps;
  for (const auto& [sign, applies] : {std::pair{Marker::Dictionary, steps.dictionaryBytes > 0},
                                      {Marker::Stream, steps.isStream},
                                      {Marker::Earlier, steps.usesEarlier},
                                      {Marker::Filtered, !steps.filter.empty() || steps.narrows},
                                      {Marker::Lossy, row.isLossy()}}) {
    if (applies) marker.signs |= sign;
  }
  return marker;
}

void paintMarker(QPainter& painter, QPointF centre, double radius, const Marker& marker,
                 const QColor& background) {
  const double opacity = painter.opacity();
  const QColor behind = background.alpha() ? background : currentTheme().surface;
  // A thin outline is lost sooner on a dark ground.
  if (marker.isEstimate()) painter.setOpacity(opacity * (behind.lightness() < 128 ? 0.8 : 0.6));
  if (marker.isLossy()) {
    const double ring = radius * marker.reach() - 0.7;
    painter.setPen(QPen(marker.color, 1.2));
    painter.setBrush(background);
    painter.drawEllipse(centre, ring, ring);
    radius *= 0.85;
  }
  if (marker.hollow) radius -= 0.8;
  painter.setPen(QPen(marker.hollow ? marker.color : background, marker.hollow ? 1.5 : 0.8, Qt::SolidLine,
                      Qt::RoundCap, Qt::RoundJoin));
  painter.setBrush(marker.hollow ? background : marker.color);
  if (marker.shape == 0) {
    painter.drawEllipse(centre, radius, radius);
  } else {
    painter.drawPolygon(
        QTransform(radius, 0, 0, radius, centre.x(), centre.y()).map(shapes().at(marker.shape)));
  }
  paintSteps(painter, centre, radius, marker.signs, marker.hollow ? marker.color : behind);
  painter.setOpacity(opacity);
}

QPixmap markerSprite(const Marker& marker, double radius, const QColor& background, double pixelRatio) {
  const QString key =
      QString::asprintf("marker %llx %g %x %g", marker.key(), radius, background.rgba(), pixelRatio);
  QPixmap sprite;
  if (QPixmapCache::find(key, &sprite)) return sprite;
  const double side = std::ceil(radius * (2 * marker.reach() + 0.1));
  sprite = QPixmap(QSize(qCeil(side * pixelRatio), qCeil(side * pixelRatio)));
  sprite.setDevicePixelRatio(pixelRatio);
  sprite.fill(Qt::transparent);
  QPainter painter(&sprite);
  painter.setRenderHint(QPainter::Antialiasing);
  paintMarker(painter, {side / 2, side / 2}, radius, marker, background);
  painter.end();
  QPixmapCache::insert(key, sprite);
  return sprite;
}

QIcon markerIcon(const Marker& marker) {
  QIcon icon;
  for (const double pixelRatio : {1, 2}) {
    const QPixmap sprite = markerSprite(marker, 5.3, Qt::transparent, pixelRatio);
    for (const QIcon::Mode mode : {QIcon::Normal, QIcon::Selected}) icon.addPixmap(sprite, mode);
  }
  return icon;
}

}  // namespace packscope
