#include "ui/charts/plot_layer.h"

#include <QPainter>
#include <algorithm>

#include "ui/charts/label_layout.h"

namespace packscope {
namespace {

constexpr qsizetype crowd = 40;
constexpr qsizetype throng = 1000;  // Among more points no thin line can be followed, and they are slow.
constexpr double crowdRadius = 3.6;
constexpr double crowdStrength = 0.55;

QColor withAlpha(QColor color, double alpha) {
  color.setAlphaF(static_cast<float>(alpha));
  return color;
}

}  // namespace

void PlotLayer::setContent(Content content) {
  prepareGeometryChange();
  content_ = std::move(content);
  pixels_.clear();
  visible_.clear();
  for (const PlotPoint& point : std::as_const(content_.plot.points)) {
    pixels_ << toPixels(point.value);
    if (content_.area.adjusted(-1, -1, 1, 1).contains(pixels_.back())) visible_ << pixels_.size() - 1;
  }
  placeLabels();
  update();
}

QPointF PlotLayer::toPixels(QPointF value) const {
  const QRectF& area = content_.area;
  constexpr double farOutside = 1e4;  // Keeps a deep zoom within the painter's number range.
  return {
      area.left() + std::clamp(content_.x.fraction(value.x()), -farOutside, farOutside) * area.width(),
      area.bottom() - std::clamp(content_.y.fraction(value.y()), -farOutside, farOutside) * area.height()};
}

QRectF PlotLayer::toPixels(const PlotBox& box) const {
  QRectF pixels(toPixels(QPointF(box.x.low, box.y.high)), toPixels(QPointF(box.x.high, box.y.low)));
  pixels.setWidth(std::max(pixels.width(), 0.6));
  return pixels.intersected(content_.area);
}

QLineF PlotLayer::toPixels(const PlotRule& rule) const {
  const QRectF& area = content_.area;
  const QPointF at = toPixels(QPointF(rule.value, rule.value));
  return rule.direction == Qt::Horizontal ? QLineF(area.left(), at.y(), area.right(), at.y())
                                          : QLineF(at.x(), area.top(), at.x(), area.bottom());
}

// At the line's start, on the side that has room.
QRectF PlotLayer::labelBoxOf(const PlotRule& rule) const {
  const QSizeF size = QFontMetricsF(uiFont(11, QFont::DemiBold)).size(0, rule.label);
  QRectF box(toPixels(rule).p1() + QPointF(5, -size.height() - 1), size);
  if (box.top() < content_.area.top()) box.translate(0, size.height() + 3);
  if (box.right() > content_.area.right()) box.translate(-size.width() - 10, 0);
  return box;
}

QString PlotLayer::idAt(QPointF pixel) const {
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
  return id;
}

std::optional<QPointF> PlotLayer::pixelOf(const QString& id) const {
  for (const qsizetype i : visible_) {
    if (!id.isEmpty() && content_.plot.points[i].id == id) return pixels_[i];
  }
  return std::nullopt;
}

bool PlotLayer::isCrowded() const { return visible_.size() > crowd; }

bool PlotLayer::isSelected(const PlotPoint& point) const { return content_.selected.contains(point.id); }

double PlotLayer::radiusOf(const PlotPoint& point) const {
  if (standsOut(point)) return content_.area.height() < 160 ? 4.8 : 6;
  return isCrowded() ? crowdRadius : 4.8;
}

QFont PlotLayer::fontOf(const PlotPoint& point) const {
  static const QFont strong = uiFont(12, QFont::DemiBold);
  static const QFont quiet = uiFont(11);
  return standsOut(point) ? strong : quiet;
}

void PlotLayer::placeLabels() {
  const QList<PlotPoint>& points = content_.plot.points;
  LabelLayout layout(content_.area);
  QList<qsizetype> order;
  for (const qsizetype i : std::as_const(visible_)) {
    if (standsOut(points[i]) || visible_.size() < 10 * crowd)
      layout.avoidMarker(pixels_[i], radiusOf(points[i]) - 1);
    if (!points[i].label.isEmpty() && (standsOut(points[i]) || !isCrowded())) order << i;
  }
  for (const PlotLine& line : std::as_const(content_.plot.lines)) {
    for (qsizetype i = 1; line.width > 1.5 && i < line.values.size(); ++i)
      layout.avoidLine({toPixels(line.values[i - 1]), toPixels(line.values[i])});
  }
  for (const PlotBox& box : std::as_const(content_.plot.boxes)) {
    if (!box.text.isEmpty()) layout.avoid(toPixels(box));
  }
  for (const PlotRule& rule : std::as_const(content_.plot.rules)) {
    layout.avoid(labelBoxOf(rule));
    layout.avoidLine(toPixels(rule));
  }
  std::ranges::stable_sort(
      order, {}, [&](qsizetype i) { return std::pair(!isSelected(points[i]), !points[i].prominent); });
  constexpr qsizetype mostLabels = 80;
  labels_.clear();
  for (const qsizetype i : order.first(std::min(order.size(), mostLabels))) {
    const QFontMetricsF metrics(fontOf(points[i]));
    const QSizeF size(metrics.horizontalAdvance(points[i].label), metrics.ascent() + 1);
    const double radius = radiusOf(points[i]) + (isSelected(points[i]) ? 5 : 0);
    if (const auto box = layout.place(pixels_[i], radius, size, standsOut(points[i])))
      labels_ << Label{i, *box};
  }
}

void PlotLayer::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
  const Plot& plot = content_.plot;
  painter->setClipRect(content_.area, Qt::IntersectClip);
  painter->setRenderHint(QPainter::Antialiasing);
  paintImage(*painter);
  paintBoxes(*painter);
  paintRules(*painter);
  for (const PlotLine& line : plot.lines) {
    if (line.width > 1 || visible_.size() <= throng) paintLine(*painter, line);
  }
  if (isCrowded()) paintCrowd(*painter);
  for (const bool front : {false, true}) {
    for (const qsizetype i : std::as_const(visible_)) {
      if (standsOut(plot.points[i]) == front && (front || !isCrowded())) paintPoint(*painter, i);
    }
  }
  paintLabels(*painter);
  if (plot.points.isEmpty() && plot.lines.isEmpty() && plot.boxes.isEmpty() && !plot.image) {
    painter->setFont(uiFont(15));
    painter->setPen(content_.theme.muted);
    painter->drawText(content_.area.adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                      plot.emptyText);
  }
}

void PlotLayer::paintImage(QPainter& painter) const {
  if (!content_.plot.image) return;
  const auto& [pixels, x, y] = *content_.plot.image;
  const QRectF target(toPixels(QPointF(x.low, y.high)), toPixels(QPointF(x.high, y.low)));
  painter.setRenderHint(QPainter::SmoothPixmapTransform, target.width() < pixels.width());
  painter.drawImage(target, pixels);
}

void PlotLayer::paintRules(QPainter& painter) const {
  painter.setFont(uiFont(11, QFont::DemiBold));
  for (const PlotRule& rule : content_.plot.rules) {
    painter.setPen(QPen(content_.theme.text, 1.2, Qt::DashLine));
    painter.drawLine(toPixels(rule));
    painter.drawText(labelBoxOf(rule), Qt::TextDontClip, rule.label);
  }
}

void PlotLayer::paintBoxes(QPainter& painter) const {
  painter.setFont(uiFont(11, QFont::DemiBold));
  const QFontMetricsF metrics(painter.font());
  for (const PlotBox& box : content_.plot.boxes) {
    QRectF pixels = toPixels(box);
    if (pixels.isEmpty()) continue;
    if (pixels.width() > 4) pixels.setWidth(pixels.width() - 1);  // Neighbours stay apart.
    painter.fillRect(pixels, box.fill);
    if (box.text.isEmpty()) continue;
    const QSizeF needed = metrics.size(0, box.text);
    if (needed.height() > pixels.height() + 2) continue;
    const QString text = needed.width() + 4 <= pixels.width()
                             ? box.text
                             : metrics.elidedText(box.shortText, Qt::ElideMiddle, pixels.width() - 2);
    painter.setPen(box.fill.alpha() == 0         ? content_.theme.text
                   : qGray(box.fill.rgb()) < 135 ? QColor(Qt::white)
                                                 : QColor(Qt::black));
    painter.drawText(pixels, Qt::AlignCenter | Qt::TextDontClip, text);
  }
}

void PlotLayer::paintLine(QPainter& painter, const PlotLine& line) const {
  if (line.values.size() < 2) return;
  QPolygonF path;
  for (const QPointF value : line.values) path << toPixels(value);
  if (line.shadeBelow) {
    const QPointF corner = content_.area.bottomLeft();
    const double left = std::min(corner.x(), path.front().x());
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(line.color, 0.06));
    painter.drawPolygon(QPolygonF(path) << QPointF(path.back().x(), corner.y()) << QPointF(left, corner.y())
                                        << QPointF(left, path.front().y()));
  }
  // Qt strokes a hairline many times faster than any other.
  const bool hairline = content_.forScreen && line.width <= 1 && painter.device()->devicePixelRatioF() == 1;
  const bool recedes = isCrowded() && line.width <= 1 && !line.arrow;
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

void PlotLayer::paintCrowd(QPainter& painter) const {
  const Theme& theme = content_.theme;
  const double pixelRatio = painter.device()->devicePixelRatioF();
  QHash<quint64, QPixmap> sprites;
  for (const qsizetype i : visible_) {
    const PlotPoint& point = content_.plot.points[i];
    if (standsOut(point)) continue;
    const Marker faded{theme.tinted(point.marker.color, crowdStrength), point.marker.shape,
                       point.marker.hollow};
    if (!content_.forScreen) {
      paintMarker(painter, pixels_[i], crowdRadius, faded, theme.surface);
      continue;
    }
    QPixmap& sprite = sprites[quint64{faded.color.rgb()} << 8 | faded.shape << 1 | unsigned{faded.hollow}];
    if (sprite.isNull()) sprite = markerSprite(faded, crowdRadius, theme.surface, pixelRatio);
    const double half = sprite.width() / pixelRatio / 2;
    painter.drawPixmap((pixels_[i] - QPointF(half, half)).toPoint(), sprite);
  }
}

void PlotLayer::paintPoint(QPainter& painter, qsizetype index) const {
  const PlotPoint& point = content_.plot.points[index];
  const QPointF centre = pixels_[index];
  const double radius = radiusOf(point);
  if (isSelected(point)) {
    painter.setPen(QPen(content_.theme.text, 1.5));
    painter.setBrush(withAlpha(point.marker.color, 0.18));
    painter.drawEllipse(centre, radius + 6, radius + 6);
  }
  painter.setPen(QPen(withAlpha(point.marker.color, 0.6), 1.2));
  for (const QPointF interval : {QPointF(point.interval.x(), 0), QPointF(0, point.interval.y())}) {
    if (interval.isNull() || point.marker.hollow) continue;  // A provisional one's would cover the chart.
    const QPointF factor = interval + QPointF(1, 1);
    const QLineF bar(toPixels(QPointF(point.value.x() / factor.x(), point.value.y() / factor.y())),
                     toPixels(QPointF(point.value.x() * factor.x(), point.value.y() * factor.y())));
    const QPointF cap = interval.y() == 0 ? QPointF(0, 3.5) : QPointF(3.5, 0);
    if (bar.length() > radius)
      painter.drawLines({bar, {bar.p1() - cap, bar.p1() + cap}, {bar.p2() - cap, bar.p2() + cap}});
  }
  paintMarker(painter, centre, radius, point.marker, content_.theme.surface);
}

void PlotLayer::paintLabels(QPainter& painter) const {
  for (const Label& label : labels_) {
    const PlotPoint& point = content_.plot.points[label.point];
    const QPointF anchor = pixels_[label.point];
    QLineF leader(QPointF(std::clamp(anchor.x(), label.box.left(), label.box.right()),
                          std::clamp(anchor.y(), label.box.top(), label.box.bottom())),
                  anchor);
    if (leader.length() > radiusOf(point) + 14) {
      leader.setLength(leader.length() - radiusOf(point) - 2);
      painter.setPen(QPen(content_.theme.faint, 1));
      painter.drawLine(leader);
    }
    painter.fillRect(label.box.adjusted(-1, 1, 1, 0),
                     withAlpha(content_.theme.surface, 0.65));  // Lines pass behind.
    painter.setFont(fontOf(point));
    painter.setPen(standsOut(point) ? content_.theme.text : content_.theme.muted);
    painter.drawText(QPointF(label.box.left(), label.box.bottom() - 2.5), point.label);
  }
}

}  // namespace packscope
