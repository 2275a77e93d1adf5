#include "ui/charts/label_layout.h"

#include <QtMath>
#include <algorithm>

namespace packscope {
namespace {

constexpr double cellPixels = 2;
constexpr double furthestWithoutLeader = 7;
constexpr double clearOfTheAxis = 4;

// The frontier usually falls to the right, so the free side is up and right.
QList<double> anglesAt(double gap) {
  QList<double> degrees{45, 0, 90, 180, 270, 225, 315, 135};
  const int between = gap <= furthestWithoutLeader ? 1 : gap < 60 ? 3 : 9;
  for (int step = 1; step < between; ++step) {
    for (int i = 0; i < 8; ++i) degrees << degrees[i] + 45.0 * step / between;
  }
  return degrees;
}

QRectF beside(QPointF anchor, double degrees, double distance, QSizeF size) {
  const QPointF direction = QLineF::fromPolar(1, degrees).p2();
  const auto side = [](double along) { return (std::clamp(along * 1.5, -1.0, 1.0) - 1) / 2; };
  return {anchor + direction * distance +
              QPointF(side(direction.x()) * size.width(), side(direction.y()) * size.height()),
          size};
}

bool meet(const QLineF& one, const QLineF& other) {
  return one.intersects(other) == QLineF::BoundedIntersection;
}

bool crosses(const QLineF& line, const QRectF& box) {
  if (std::max(line.x1(), line.x2()) < box.left() || std::min(line.x1(), line.x2()) > box.right())
    return false;
  return meet(line, {box.topLeft(), box.bottomRight()}) || meet(line, {box.topRight(), box.bottomLeft()}) ||
         box.contains(line.p1()) || box.contains(line.p2());
}

QLineF shortestFrom(const QRectF& box, QPointF anchor) {
  return {{std::clamp(anchor.x(), box.left() - 1, box.right() + 1),
           std::clamp(anchor.y(), box.top() - 1, box.bottom() + 1)},
          anchor};
}

QLineF leaderTo(const QRectF& box, QPointF anchor, double radius) {
  QLineF leader = shortestFrom(box, anchor);
  leader.setLength(leader.length() - radius);
  return leader;
}

}  // namespace

QList<double> spreadOut(const QList<double>& tops, double step) {
  struct Group {
    double top;
    double count;
  };
  QList<Group> groups;
  for (const double top : tops) {
    Group group{top, 1};
    while (!groups.isEmpty() && groups.back().top + groups.back().count * step > group.top) {
      const Group above = groups.takeLast();
      const double count = above.count + group.count;
      group = {(above.top * above.count + (group.top - above.count * step) * group.count) / count, count};
    }
    groups << group;
  }
  QList<double> spread;
  for (const Group& group : std::as_const(groups)) {
    for (int i = 0; i < group.count; ++i) spread << group.top + i * step;
  }
  return spread;
}

LabelLayout::LabelLayout(const QRectF& area)
    : area_(area),
      columns_(qCeil(std::max(area.width(), 0.0) / cellPixels) + 1),
      occupied_(static_cast<size_t>(columns_) * (qCeil(std::max(area.height(), 0.0) / cellPixels) + 1)) {}

QRect LabelLayout::cellsUnder(const QRectF& box) const {
  const QRectF inside = box.intersected(area_);
  if (inside.isEmpty()) return {};
  const auto cell = [&](QPointF point) {
    return QPoint(static_cast<int>((point.x() - area_.left()) / cellPixels),
                  static_cast<int>((point.y() - area_.top()) / cellPixels));
  };
  return {cell(inside.topLeft()), cell(inside.bottomRight())};
}

void LabelLayout::avoid(const QRectF& box) {
  const QRect cells = cellsUnder(box);
  for (int row = cells.top(); row <= cells.bottom(); ++row)
    std::fill_n(&occupied_[row * columns_ + cells.left()], cells.width(), char{1});
}

bool LabelLayout::isFree(const QRectF& box) const {
  if (!area_.contains(box)) return false;
  const QRect cells = cellsUnder(box);
  for (int row = cells.top(); row <= cells.bottom(); ++row) {
    if (std::string_view(&occupied_[row * columns_ + cells.left()], cells.width()).find(char{1}) !=
        std::string_view::npos)
      return false;
  }
  return true;
}

bool LabelLayout::fits(const Place& place, Crossing crossing) const {
  const QRectF& box = place.box;
  const QLineF& leader = place.leader;
  const auto collides = [&](const Place& other) {
    return (!other.leader.isNull() && crosses(other.leader, box)) ||
           (!leader.isNull() &&
            (crosses(leader, other.box) || (crossing != Crossing::Any && meet(leader, other.leader))));
  };
  const auto isCrossed = [&](const QLineF& line) { return crosses(line, box); };
  return isFree(box) && std::ranges::none_of(places_, collides) &&
         (crossing == Crossing::Any || std::ranges::none_of(lines_, isCrossed)) &&
         (crossing != Crossing::None || std::ranges::none_of(thinLines_, isCrossed));
}

std::optional<LabelLayout::Place> LabelLayout::findAt(QPointF anchor, double radius, QSizeF size, double gap,
                                                      Crossing crossing) const {
  for (const double degrees : anglesAt(gap)) {
    const QRectF box = beside(anchor, degrees, radius + gap, size);
    const Place place{box, gap > furthestWithoutLeader ? leaderTo(box, anchor, radius) : QLineF()};
    if (box.left() < area_.left() + clearOfTheAxis || !fits(place, crossing)) continue;
    const auto isRival = [&, own = shortestFrom(box, anchor).length()](QPointF marker) {
      return marker != anchor && shortestFrom(box, marker).length() < own + 2;
    };
    if (!place.leader.isNull() || std::ranges::none_of(markers_, isRival)) return place;
  }
  return std::nullopt;
}

void LabelLayout::take(const Place& place) {
  places_ << place;
  avoid(place.box.adjusted(-4, 0, 4, 0));
}

LabelLayout::Place LabelLayout::leadingTo(const QRectF& box, QPointF anchor, double radius) {
  const bool isBeside = shortestFrom(box, anchor).length() <= radius + furthestWithoutLeader;
  return {box, isBeside ? QLineF() : leaderTo(box, anchor, radius)};
}

std::optional<LabelLayout::Place> LabelLayout::place(QPointF anchor, double radius, QSizeF size, double reach,
                                                     bool isNeeded) {
  constexpr double furthestToSpareALine = 48;
  for (const bool mayCross : {false, true}) {
    if (mayCross && !isNeeded) break;
    for (double gap = 3; gap <= (mayCross ? reach : std::min(reach, furthestToSpareALine));
         gap += gap < furthestWithoutLeader ? 4 : 6 + gap / 12) {
      const std::optional<Place> found =
          findAt(anchor, radius, size, gap, mayCross ? Crossing::Any : Crossing::ThinLines);
      if (!found) continue;
      take(*found);
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace packscope
