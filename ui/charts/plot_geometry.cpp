#include "ui/charts/plot_geometry.h"

#include <QPolygonF>
#include <algorithm>

#include "ui/charts/treemap.h"

namespace packscope {

PlotGeometry::PlotGeometry(Content content) : content_(std::move(content)) {
  if (content_.plot.isTreemap()) content_.plot.boxes = layOutTreemap(content_);
  const QRectF seen = content_.area.adjusted(-1, -1, 1, 1);
  const QList<PlotPoint>& points = content_.plot.points;
  pixels_.reserve(points.size());
  visible_.reserve(points.size());
  for (qsizetype i = 0; i < points.size(); ++i) {
    const QPointF at = toPixels(points[i].value);
    pixels_ << at;
    if (!(at.x() >= seen.left() && at.x() <= seen.right() && at.y() >= seen.top() && at.y() <= seen.bottom()))
      continue;
    visible_ << i;
    if (standsOut(i)) standingOut_ << i;
    dots_ += points[i].isQuiet ? 1 : 0;
  }
  if (!isDraft()) labels_ = placeLabels(*this);
}

QPointF PlotGeometry::toPixels(QPointF value) const {
  const QRectF& area = content_.area;
  constexpr double farOutside = 1e4;  // Keeps a deep zoom within the painter's number range.
  return {
      area.left() + std::clamp(content_.x.fraction(value.x()), -farOutside, farOutside) * area.width(),
      area.bottom() - std::clamp(content_.y.fraction(value.y()), -farOutside, farOutside) * area.height()};
}

QRectF PlotGeometry::toPixels(const PlotBox& box) const {
  QRectF pixels(toPixels(QPointF(box.x.low, box.y.high)), toPixels(QPointF(box.x.high, box.y.low)));
  pixels.setWidth(std::max(pixels.width(), 0.6));
  return pixels.intersected(content_.area);
}

QRectF PlotGeometry::toPixels(const PlotImage& image) const {
  return {toPixels(QPointF(image.x.low, image.y.high)), toPixels(QPointF(image.x.high, image.y.low))};
}

QPolygonF PlotGeometry::toPixels(const PlotLine& line) const {
  QPolygonF path;
  for (const QPointF value : line.values) path << toPixels(value);
  return path;
}

QLineF PlotGeometry::toPixels(const PlotRule& rule) const {
  const QRectF& area = content_.area;
  const QPointF at = toPixels(QPointF(rule.value, rule.value));
  const double x = std::max(area.left(), std::min(at.x(), area.right()));
  const double y = std::max(area.top(), std::min(at.y(), area.bottom()));
  return rule.direction == Qt::Horizontal ? QLineF(area.left(), y, area.right(), y)
                                          : QLineF(x, area.top(), x, area.bottom());
}

double PlotGeometry::beyond(const PlotRule& rule) const {
  const QPointF off = toPixels(QPointF(rule.value, rule.value)) - toPixels(rule).p1();
  return rule.direction == Qt::Horizontal ? off.y() : off.x();
}

QPointF PlotGeometry::valueAt(QPointF pixel) const {
  const QRectF& area = content_.area;
  return {content_.x.valueAtFraction((pixel.x() - area.left()) / area.width()),
          content_.y.valueAtFraction((area.bottom() - pixel.y()) / area.height())};
}

QString PlotGeometry::idAt(QPointF pixel) const {
  QString id;
  double nearest = 14;
  for (const qsizetype i : visible_) {
    const double distance = QLineF(pixels_[i], pixel).length();
    if (distance >= nearest || content_.plot.points[i].id.isEmpty()) continue;
    nearest = distance;
    id = content_.plot.points[i].id;
  }
  for (auto box = content_.plot.boxes.rbegin(); id.isEmpty() && box != content_.plot.boxes.rend(); ++box) {
    if (toPixels(*box).adjusted(-1, 0, 1, 0).contains(pixel)) id = box->id;
  }
  if (id.isEmpty() && content_.plot.idOfPlace) id = content_.plot.idOfPlace(valueAt(pixel));
  return id;
}

std::optional<QPointF> PlotGeometry::pixelOf(const QString& id) const {
  for (const qsizetype i : visible_) {
    if (!id.isEmpty() && content_.plot.points[i].id == id) return pixels_[i];
  }
  return std::nullopt;
}

bool PlotGeometry::isCrowded() const {
  constexpr qsizetype crowd = 40;
  return visible_.size() - dots_ > crowd;
}

bool PlotGeometry::isThronged() const {
  constexpr qsizetype throng = 1000;
  return visible_.size() > throng;
}

double PlotGeometry::radiusOf(qsizetype point) const {
  if (isDot(point)) return 2.4;
  const bool isTight = content_.area.height() < 160 || content_.area.width() < 420;
  if (standsOut(point)) return isTight ? 4.8 : 6;
  return isCrowded() || isTight ? 3.6 : 4.8;
}

QRectF PlotGeometry::markerBoxOf(qsizetype point) const {
  const double half =
      radiusOf(point) * content_.plot.points[point].marker.reach() + (isSelected(point) ? 4.3 : 0);
  return {pixels_[point] - QPointF(half, half), QSizeF(2 * half, 2 * half)};
}

QList<QLineF> PlotGeometry::whiskersOf(qsizetype index) const {
  const PlotPoint& point = content_.plot.points[index];
  if (!point.hasWhiskers() || isDot(index) || (isCrowded() && !standsOut(index))) return {};
  QList<QLineF> lines;
  for (const QPointF interval : {QPointF(point.interval.x(), 0), QPointF(0, point.interval.y())}) {
    const QLineF ends = point.spanOf(interval);
    const QLineF bar(toPixels(ends.p1()), toPixels(ends.p2()));
    const QPointF cap = interval.y() == 0 ? QPointF(0, 3.5) : QPointF(3.5, 0);
    if (bar.length() > 2.5 * radiusOf(index))
      lines << bar << QLineF(bar.p1() - cap, bar.p1() + cap) << QLineF(bar.p2() - cap, bar.p2() + cap);
  }
  return lines;
}

QFont PlotGeometry::fontOf(LabelOwner owner) const {
  if (owner.kind == LabelOwner::Rule) return content_.medium.font(11, QFont::Medium);
  return owner.kind != LabelOwner::Point || standsOut(owner.index) ? content_.medium.font(12, QFont::DemiBold)
                                                                   : content_.medium.font(11);
}

}  // namespace packscope
