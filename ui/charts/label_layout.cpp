#include "ui/charts/label_layout.h"

#include <QtMath>
#include <algorithm>
#include <array>

namespace packscope {
namespace {

constexpr double cellPixels = 2;

// The frontier usually falls to the right, so the free side is up and right.
constexpr std::array<QPointF, 8> directions{
    {{1, -1}, {1, 0}, {0, -1}, {-1, 0}, {0, 1}, {-1, 1}, {1, 1}, {-1, -1}}};

QRectF beside(QPointF anchor, QPointF direction, double distance, QSizeF size) {
  const bool diagonal = direction.x() != 0 && direction.y() != 0;
  const QPointF corner = anchor + direction * distance * (diagonal ? 0.7 : 1);
  return {corner + QPointF((direction.x() - 1) / 2 * size.width(), (direction.y() - 1) / 2 * size.height()),
          size};
}

}  // namespace

LabelLayout::LabelLayout(const QRectF& area)
    : area_(area),
      columns_(qCeil(area.width() / cellPixels) + 1),
      occupied_(static_cast<size_t>(columns_) * (qCeil(area.height() / cellPixels) + 1)) {}

QRect LabelLayout::cellsUnder(const QRectF& box) const {
  const QRectF inside = box.intersected(area_);
  if (inside.isEmpty()) return {};
  const auto cell = [&](QPointF point) {
    return QPoint(qFloor((point.x() - area_.left()) / cellPixels),
                  qFloor((point.y() - area_.top()) / cellPixels));
  };
  return {cell(inside.topLeft()), cell(inside.bottomRight())};
}

void LabelLayout::avoidMarker(QPointF centre, double radius) {
  const QRect cells = cellsUnder({centre - QPointF(radius, radius), centre + QPointF(radius, radius)});
  for (int row = cells.top(); row <= cells.bottom(); ++row) {
    for (int column = cells.left(); column <= cells.right(); ++column)
      occupied_[row * columns_ + column] = true;
  }
}

bool LabelLayout::isFree(const QRectF& box) const {
  const QRectF spaced = box.adjusted(-3, 0, 3, 0);
  if (!area_.contains(box) ||
      std::ranges::any_of(labels_, [&](const QRectF& label) { return label.intersects(spaced); }))
    return false;
  const QRect cells = cellsUnder(box);
  for (int row = cells.top(); row <= cells.bottom(); ++row) {
    for (int column = cells.left(); column <= cells.right(); ++column) {
      if (occupied_[row * columns_ + column]) return false;
    }
  }
  return true;
}

bool LabelLayout::crossesLine(const QRectF& box) const {
  return std::ranges::any_of(lines_, [&](const QLineF& line) {
    return line.intersects({box.topLeft(), box.bottomRight()}) == QLineF::BoundedIntersection ||
           line.intersects({box.topRight(), box.bottomLeft()}) == QLineF::BoundedIntersection;
  });
}

std::optional<QRectF> LabelLayout::place(QPointF anchor, double radius, QSizeF size, bool insist) {
  for (const bool mayCross : {false, true}) {
    for (const double gap : {4, 7, 18, 32}) {
      for (const QPointF direction : directions) {
        if (!insist && (mayCross || gap > 7)) return std::nullopt;
        const QRectF box = beside(anchor, direction, radius + gap, size);
        if (!isFree(box) || (!mayCross && crossesLine(box))) continue;
        labels_ << box;
        return box;
      }
    }
  }
  return std::nullopt;
}

}  // namespace packscope
