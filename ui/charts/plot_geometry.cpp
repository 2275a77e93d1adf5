#include "ui/charts/plot_geometry.h"

#include <QFontMetricsF>
#include <algorithm>

namespace packscope {

PlotGeometry::PlotGeometry(Content content) : content_(std::move(content)) {
  const QRectF seen = content_.area.adjusted(-1, -1, 1, 1);
  pixels_.reserve(content_.plot.points.size());
  for (const PlotPoint& point : std::as_const(content_.plot.points)) {
    pixels_ << toPixels(point.value);
    if (seen.contains(pixels_.back())) visible_ << pixels_.size() - 1;
  }
  if (!isDraft()) placeLabels();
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
  return visible_.size() > crowd;
}

bool PlotGeometry::isThronged() const {
  constexpr qsizetype throng = 1000;
  return visible_.size() > throng;
}

bool PlotGeometry::isSelected(qsizetype point) const {
  return !content_.selected.isEmpty() && content_.selected.contains(content_.plot.points[point].id);
}

double PlotGeometry::radiusOf(qsizetype point) const {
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
  if (!point.hasWhiskers() || (isCrowded() && !standsOut(index))) return {};
  QList<QLineF> lines;
  for (const QPointF interval : {QPointF(point.interval.x(), 0), QPointF(0, point.interval.y())}) {
    const QLineF ends = point.spanOf(interval);
    const QLineF bar(toPixels(ends.p1()), toPixels(ends.p2()));
    const QPointF cap = interval.y() == 0 ? QPointF(0, 3.5) : QPointF(3.5, 0);
    if (bar.length() > radiusOf(index))
      lines << bar << QLineF(bar.p1() - cap, bar.p1() + cap) << QLineF(bar.p2() - cap, bar.p2() + cap);
  }
  return lines;
}

QFont PlotGeometry::fontOf(qsizetype point) const {
  return standsOut(point) ? content_.medium.font(12, QFont::DemiBold) : content_.medium.font(11);
}

// A label lies along its line, at the first place that is free. A rule beyond the plot is named at that edge.
void PlotGeometry::placeRules(LabelLayout& layout) {
  const QRectF area = content_.area;
  for (const PlotRule& rule : std::as_const(content_.plot.rules)) {
    const QPointF at = toPixels(QPointF(rule.value, rule.value));
    const bool isLevel = rule.direction == Qt::Horizontal;
    const QPointF start = isLevel ? QPointF(area.left(), std::clamp(at.y(), area.top(), area.bottom()))
                                  : QPointF(std::clamp(at.x(), area.left(), area.right()), area.top());
    const QLineF line(start, isLevel ? QPointF(area.right(), start.y()) : QPointF(start.x(), area.bottom()));
    const double beyond = isLevel ? at.y() - start.y() : at.x() - start.x();
    Rule placed{beyond == 0 ? line : QLineF(), {}, {}};
    if (beyond == 0) layout.avoidLine(line);
    for (int attempt = 0; attempt < 3 && placed.box.isNull() && !rule.label.isEmpty(); ++attempt) {
      placed.isUpright = attempt > 0 && !isLevel && area.height() > 160;
      const char* const arrow =
          isLevel || placed.isUpright ? (beyond < 0 ? " ↑" : " ↓") : (beyond < 0 ? " ←" : " →");
      placed.text = rule.label + (beyond == 0 ? "" : arrow);
      const QSizeF size = QFontMetricsF(ruleFont()).size(0, placed.text);
      for (double along = 0; along <= 1 && placed.box.isNull(); along += 0.04) {
        if (const auto found = layout.place(line.pointAt(along), 1,
                                            placed.isUpright ? size.transposed() : size, 3, attempt == 2))
          placed.box = found->box;
      }
    }
    if (!rule.label.isEmpty() && placed.box.isNull() && beyond == 0)
      placed.line = {};  // Unnamed, it would only puzzle.
    rules_ << placed;
  }
}

LabelLayout PlotGeometry::layoutAroundMarks() const {
  constexpr qsizetype mostToTellApart = 300;
  LabelLayout layout(content_.area);
  for (const qsizetype i : visible_) {
    layout.avoid(markerBoxOf(i));
    if (visible_.size() <= mostToTellApart) layout.noteMarker(pixels_[i]);
    for (const QLineF& whisker : whiskersOf(i))
      layout.avoid(QRectF(whisker.p1(), whisker.p2()).normalized().adjusted(-1, -1, 1, 1));
  }
  for (const PlotLine& line : content_.plot.lines) {
    for (qsizetype i = 1; line.width > 1.5 && i < line.values.size(); ++i)
      layout.avoidLine({toPixels(line.values[i - 1]), toPixels(line.values[i])});
  }
  for (const PlotBox& box : content_.plot.boxes) {
    if (!box.text.isEmpty()) layout.avoid(toPixels(box));
  }
  return layout;
}

// Returns the prominent points that found no place.
QList<qsizetype> PlotGeometry::placeInOrder(const QList<qsizetype>& order, LabelLayout layout) {
  const double anywhere =
      content_.medium.isExport || !isCrowded() ? content_.area.width() + content_.area.height() : 48;
  QList<qsizetype> missing;
  labels_.clear();
  for (const qsizetype i : order) {
    const QFontMetricsF metrics(fontOf(i));
    const QSizeF size(metrics.horizontalAdvance(content_.plot.points.at(i).label), metrics.ascent() + 2);
    const QRectF toTheRight({markerBoxOf(i).right() + 3, pixels_[i].y() - size.height() / 2}, size);
    if (content_.plot.pointsEndBars && content_.area.contains(toTheRight)) {
      labels_ << Label{{toTheRight, {}}, i};
      continue;
    }
    const auto found = layout.place(pixels_[i], markerBoxOf(i).width() / 2, size,
                                    standsOut(i) ? anywhere : 30, standsOut(i));
    if (found) labels_ << Label{*found, i};
    if (!found && standsOut(i)) missing << i;
  }
  return missing;
}

void PlotGeometry::placeLabels() {
  const QList<PlotPoint>& points = content_.plot.points;
  LabelLayout layout = layoutAroundMarks();
  placeRules(layout);
  QList<qsizetype> order;
  for (const qsizetype i : std::as_const(visible_)) {
    if (!points[i].label.isEmpty() && (standsOut(i) || !isCrowded())) order << i;
  }
  std::ranges::stable_sort(order, {},
                           [&](qsizetype i) { return std::pair(!isSelected(i), !points[i].prominent); });
  // The screen has tooltips and zoom for the rest, and has to follow the wheel.
  constexpr qsizetype mostOnScreen = 80;
  const bool isExport = content_.medium.isExport;
  QList<qsizetype> missing = placeInOrder(isExport ? order : order.mid(0, mostOnScreen), layout);
  // Those that were hemmed in by their neighbours' labels go first in the next try.
  constexpr qsizetype mostWorthATry = 8;
  for (int tries = isExport      ? 12
                   : isCrowded() ? 0
                                 : 2;
       tries > 0 && !missing.isEmpty() && missing.size() <= mostWorthATry; --tries) {
    std::stable_partition(order.begin(), order.end(), [&](qsizetype i) { return missing.contains(i); });
    missing = placeInOrder(order, layout);
  }
  missingLabels_ = missing.size();
}

}  // namespace packscope
