#include "ui/charts/plot_layer.h"

#include <QPainter>
#include <algorithm>

#include <cmath>
#include "ui/charts/box_texts.h"
#include "ui/charts/shades.h"

namespace packscope {
namespace {

QColor withAlpha(QColor color, double alpha) {
  color.setAlphaF(static_cast<float>(alpha));
  return color;
}

bool isAnnotation(const PlotLabel& label) {
  return label.owner.kind == LabelOwner::Rule || label.owner.kind == LabelOwner::Note;
}

}  // namespace

void PlotLayer::setContent(PlotGeometry::Content content) {
  prepareGeometryChange();
  geometry_ = PlotGeometry(std::move(content));
  // The cache is for hovering. What moves would only be copied once more.
  setCacheMode(this->content().medium.isExport || this->content().isMoving ? NoCache : DeviceCoordinateCache);
  update();
}

void PlotLayer::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
  const Plot& plot = content().plot;
  painter->setClipRect(content().area.toAlignedRect(), Qt::IntersectClip);
  painter->setRenderHint(QPainter::Antialiasing);
  for (const PlotLabel& label : geometry_.labels()) {
    if (isAnnotation(label)) painter->fillRect(label.box, content().theme.surface);  // Over the grid.
  }
  paintImage(*painter);
  paintBoxes(*painter);
  paintRules(*painter);
  for (const PlotLine& line : plot.lines) {
    if (geometry_.draws(line)) paintLine(*painter, line);
  }
  if (geometry_.isCrowded()) paintCrowd(*painter);
  if (geometry_.isDraft()) return;
  for (const qsizetype i : geometry_.visible()) {
    if ((!geometry_.isCrowded() || geometry_.isDot(i)) && !geometry_.standsOut(i)) paintPoint(*painter, i);
  }
  for (const qsizetype i : geometry_.standingOut()) paintPoint(*painter, i);
  for (const PlotLabel& label : geometry_.labels()) paintLabel(*painter, label);
  if (plot.points.isEmpty() && plot.lines.isEmpty() && plot.boxes.isEmpty() && !plot.image) {
    painter->setFont(content().medium.font(15));
    painter->setPen(content().theme.muted);
    painter->drawText(content().area.adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                      plot.emptyText);
  }
}

void PlotLayer::paintRules(QPainter& painter) const {
  painter.setPen(QPen(content().theme.text, 1, Qt::DashLine));
  for (qsizetype i = 0; i < content().plot.rules.size(); ++i) {
    const PlotRule& rule = content().plot.rules[i];
    // One whose label has no room would only puzzle.
    const bool isNamed =
        rule.label.isEmpty() ||
        std::ranges::count(geometry_.labels(), LabelOwner{LabelOwner::Rule, i}, &PlotLabel::owner) > 0;
    if (isNamed && geometry_.beyond(rule) == 0) painter.drawLine(geometry_.toPixels(rule));
  }
}

void PlotLayer::paintImage(QPainter& painter) const {
  if (!content().plot.image || content().plot.image->pixels.isNull()) return;
  const PlotImage& image = *content().plot.image;
  const QRectF target = geometry_.toPixels(image);
  if (image.hasGaps) paintHatch(painter, target & content().area, content().theme);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, target.width() < image.pixels.width());
  // An SVG has no clipping, so what a zoom leaves out is cut off here.
  const QTransform toScene(target.width() / image.pixels.width(), 0, 0,
                           target.height() / image.pixels.height(), target.left(), target.top());
  const QRect seen = toScene.inverted().mapRect(content().area).toAlignedRect() & image.pixels.rect();
  if (seen.isEmpty()) return;
  painter.drawImage(toScene.mapRect(QRectF(seen)),
                    seen == image.pixels.rect() ? image.pixels : image.pixels.copy(seen));
}

void PlotLayer::paintBoxes(QPainter& painter) const {
  const bool isTreemap = content().plot.isTreemap();
  for (const PlotBox& box : content().plot.boxes) {
    QRectF pixels = geometry_.toPixels(box);
    if (pixels.isEmpty()) continue;
    if (isTreemap) pixels = QRectF(pixels.topLeft().toPoint(), pixels.bottomRight().toPoint());
    if (isTreemap && pixels.height() > 4) pixels.setHeight(pixels.height() - 1);
    // Wide neighbours stay apart, and narrow ones get no seams.
    pixels.setRight(pixels.width() > 4 ? pixels.right() - 1 : std::ceil(pixels.right()));
    painter.fillRect(pixels, box.fill);
    if (box.bound) {
      painter.setPen(QPen(content().theme.text, 1, lossyLine));
      painter.setBrush(Qt::NoBrush);
      painter.drawRect(pixels.adjusted(0.5, 0.5, -0.5, -0.5));
    }
  }
  painter.setBrush(Qt::NoBrush);
  for (const PlotBox& box : content().plot.boxes) {
    if (!box.isOutlined) continue;
    // In two colours, since it may lie on any.
    for (const QPen& pen : {QPen(content().theme.surface, 4), QPen(content().theme.text, 2)}) {
      painter.setPen(pen);
      painter.drawRect(geometry_.toPixels(box).adjusted(1, 1, -1, -1));
    }
  }
  painter.setFont(boxFont(content().medium));
  for (const BoxText& text : placeBoxTexts(geometry_)) {
    const QColor& fill = content().plot.boxes[text.box].fill;
    if (!text.leader.isNull()) {
      painter.setPen(QPen(content().theme.muted, 0.8));
      painter.drawLine(text.leader);
      painter.fillRect(text.place, fill);
    }
    painter.setPen(fill.alpha() == 0         ? content().theme.text
                   : qGray(fill.rgb()) < 135 ? QColor(Qt::white)
                                             : QColor(Qt::black));
    painter.drawText(text.place,
                     (isTreemap ? Qt::AlignLeft | Qt::AlignTop : Qt::AlignCenter) | Qt::TextDontClip,
                     text.text);
  }
}

void PlotLayer::paintLine(QPainter& painter, const PlotLine& line) const {
  if (line.values.isEmpty()) return;
  const QPolygonF path = geometry_.toPixels(line);
  if (line.shadeBelow) {
    const QPointF corner = content().area.bottomLeft();
    const double left = std::min(corner.x(), path.front().x());
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(line.color, shadeStrength));
    painter.setRenderHint(QPainter::Antialiasing, false);  // The line covers its edge.
    painter.drawPolygon(QPolygonF(path) << QPointF(path.back().x(), corner.y()) << QPointF(left, corner.y())
                                        << QPointF(left, path.front().y()));
    painter.setRenderHint(QPainter::Antialiasing);
  }
  if (path.size() < 2) return;
  // Qt strokes a hairline many times faster than any other.
  const bool hairline =
      !content().medium.isExport && line.width <= 1 && painter.device()->devicePixelRatioF() == 1;
  const bool recedes = geometry_.isCrowded() && line.width <= 1 && !line.arrow;
  painter.setPen(QPen(recedes ? withAlpha(line.color, 0.45) : line.color, hairline ? 0 : line.width,
                      line.style, Qt::FlatCap, Qt::RoundJoin));
  painter.drawPolyline(path);
  QLineF last(path.back(), path[path.size() - 2]);
  if (!line.arrow || last.length() < 16) return;
  last.setLength(7);  // The tip stops short of the marker.
  const auto barb = [&](double degrees) {
    return QLineF::fromPolar(8, last.angle() + degrees).p2() + last.p2();
  };
  painter.setPen(QPen(line.color, line.width));
  painter.setBrush(line.color);
  painter.drawPolygon(QPolygonF({last.p2(), barb(22), barb(-22)}));
}

// On the screen each is a cached picture, and one that a later point all but covers is left out.
void PlotLayer::paintCrowd(QPainter& painter) const {
  const Theme& theme = content().theme;
  const QList<PlotPoint>& points = content().plot.points;
  const auto faded = [&](Marker marker) {
    if (!marker.isEstimate()) marker.color = theme.tinted(marker.color, theme.isDark ? 0.7 : 0.55);
    return marker;
  };
  const int cellPixels = geometry_.isDraft() ? 13 : 4;
  const QRect area = content().area.toAlignedRect().adjusted(-2, -2, 2, 2);
  const int columns = area.width() / cellPixels + 1;
  const auto cellOf = [&](qsizetype i) {
    const QPoint at = geometry_.centreOf(i).toPoint() - area.topLeft();
    return at.y() / cellPixels * columns + at.x() / cellPixels;
  };
  if (content().medium.isExport) {
    for (const qsizetype i : geometry_.visible()) {
      if (!geometry_.standsOut(i) && !geometry_.isDot(i))
        paintMarker(painter, geometry_.centreOf(i), geometry_.radiusOf(i), faded(points[i].marker),
                    theme.surface);
    }
    return;
  }
  std::vector<qsizetype> onTop(static_cast<size_t>(columns) * (area.height() / cellPixels + 1), -1);
  for (const qsizetype i : geometry_.visible()) onTop[cellOf(i)] = i;
  std::erase(onTop, -1);

  const double pixelRatio = painter.device()->devicePixelRatioF();
  QHash<quint64, QPixmap> sprites;
  const auto stamp = [&](qsizetype i, bool isFaded) {
    const Marker& marker = points[i].marker;
    QPixmap& sprite = sprites[marker.key()];
    if (sprite.isNull())
      sprite =
          markerSprite(isFaded ? faded(marker) : marker, geometry_.radiusOf(i), theme.surface, pixelRatio);
    const double half = sprite.width() / pixelRatio / 2;
    painter.drawPixmap((geometry_.centreOf(i) - QPointF(half, half)).toPoint(), sprite);
  };
  for (const qsizetype i : onTop) {
    if (!geometry_.standsOut(i) && !geometry_.isDot(i)) stamp(i, true);
  }
  if (!geometry_.isDraft()) return;
  sprites.clear();
  for (const qsizetype i : geometry_.standingOut()) stamp(i, false);
}

void PlotLayer::paintPoint(QPainter& painter, qsizetype index) const {
  const Marker& marker = content().plot.points[index].marker;
  const QPointF centre = geometry_.centreOf(index);
  const double radius = geometry_.radiusOf(index);
  if (geometry_.isDot(index)) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(marker.color);
    return painter.drawEllipse(centre, radius, radius);
  }
  if (geometry_.isSelected(index)) {
    painter.setPen(QPen(content().theme.text, 1.5));
    painter.setBrush(withAlpha(marker.color, 0.18));
    const double ring = geometry_.markerBoxOf(index).width() / 2 - 1;
    painter.drawEllipse(centre, ring, ring);
  }
  painter.setPen(QPen(withAlpha(marker.color, 0.6), 1.2));
  painter.drawLines(geometry_.whiskersOf(index));
  paintMarker(painter, centre, radius, marker, content().theme.surface);
}

void PlotLayer::paintLabel(QPainter& painter, const PlotLabel& label) const {
  const Theme& theme = content().theme;
  const auto& [kind, index] = label.owner;
  painter.setPen(QPen(theme.muted, 0.6));
  if (!label.leader.isNull()) painter.drawLine(label.leader);
  if (label.coversLines) painter.fillRect(label.box.adjusted(-1, -1, 1, 1), theme.surface);
  if (!isAnnotation(label))
    painter.fillRect(label.box.adjusted(0, 1, 0, 0), withAlpha(theme.surface, 0.65));  // Lines pass behind.
  painter.setFont(geometry_.fontOf(label.owner));
  painter.setPen(kind == LabelOwner::Line                                 ? content().plot.lines[index].color
                 : kind == LabelOwner::Note                               ? theme.accent
                 : kind == LabelOwner::Rule || geometry_.standsOut(index) ? theme.text
                                                                          : theme.muted);
  if (!label.isUpright) return painter.drawText(label.box.bottomLeft() - QPointF(0, 3), label.text);
  painter.save();
  painter.translate(label.box.bottomRight() - QPointF(3, 0));
  painter.rotate(-90);
  painter.drawText(QPointF(), label.text);
  painter.restore();
}

}  // namespace packscope
