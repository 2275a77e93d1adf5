#include "ui/charts/plot_labels.h"

#include <QFontMetricsF>
#include <QtMath>
#include <algorithm>

#include "ui/charts/plot_geometry.h"

namespace packscope {
namespace {

using Crossing = LabelLayout::Crossing;

// Points along `path` that lie within `area`.
QList<QPointF> samplesOf(const QPolygonF& path, const QRectF& area) {
  constexpr double stepPixels = 10;
  QList<QPointF> samples;
  for (qsizetype i = 1; i < path.size(); ++i) {
    const QLineF piece(path[i - 1], path[i]);
    const int steps = std::clamp(qCeil(piece.length() / stepPixels), 1, 400);
    for (int step = 0; step < steps; ++step) {
      if (const QPointF at = piece.pointAt(1.0 * step / steps); area.contains(at)) samples << at;
    }
  }
  return samples;
}

QPointF nearestOf(const QList<QPointF>& points, QPointF to) {
  return std::ranges::min(points, {},
                          [to](QPointF point) { return QPointF::dotProduct(point - to, point - to); });
}

class LabelPlacer {
 public:
  explicit LabelPlacer(const PlotGeometry& geometry)
      : geometry_(geometry), plot_(geometry.content().plot), area_(geometry.content().area), layout_(area_) {}

  PlotLabels run() {
    avoidMarks();
    for (const auto& [owner, offset] : plot_.movedLabels) placeMoved(owner, offset);
    for (qsizetype i = 0; i < plot_.notes.size(); ++i) placeNote({LabelOwner::Note, i});
    for (qsizetype i = 0; i < plot_.rules.size(); ++i) placeRule({LabelOwner::Rule, i});
    for (const auto& [line, samples] : curves_) placeCurve({LabelOwner::Line, line});
    placePoints();
    return labels_;
  }

 private:
  bool isToPlace(LabelOwner owner) const {
    return !plot_.labelOf(owner).isEmpty() && !plot_.movedLabels.contains(owner);
  }

  double radiusOf(qsizetype point) const { return geometry_.markerBoxOf(point).width() / 2; }

  void avoidMarks() {
    constexpr qsizetype mostToTellApart = 300;
    for (const qsizetype i : geometry_.visible()) {
      layout_.avoid(geometry_.markerBoxOf(i));
      if (geometry_.visible().size() <= mostToTellApart && !geometry_.isDot(i))
        layout_.noteMarker(geometry_.centreOf(i));
      for (const QLineF& whisker : geometry_.whiskersOf(i))
        layout_.avoid(QRectF(whisker.p1(), whisker.p2()).normalized().adjusted(-1, -1, 1, 1));
    }
    for (qsizetype index = 0; index < plot_.lines.size(); ++index) {
      const PlotLine& line = plot_.lines[index];
      if (!geometry_.draws(line)) continue;
      const QPolygonF path = geometry_.toPixels(line);
      for (qsizetype i = 1; i < path.size(); ++i)
        layout_.avoidLine({path[i - 1], path[i]}, line.width <= 1.5 && !line.namedNear);
      if (const auto samples = line.namedNear ? samplesOf(path, area_) : QList<QPointF>(); !samples.isEmpty())
        curves_[index] = samples;
    }
    for (const PlotRule& rule : plot_.rules) {
      if (geometry_.beyond(rule) == 0) layout_.avoidLine(geometry_.toPixels(rule), false);
    }
    for (const PlotBox& box : plot_.boxes) {
      QRectF taken = geometry_.toPixels(box);
      if (box.isBand && !taken.isEmpty()) taken.setTop(area_.top());  // Names may stand above it.
      if (!box.text.isEmpty()) layout_.avoid(taken);
    }
  }

  // Still without its place. A rule beyond the plot is named at that edge, with an arrow.
  PlotLabel labelFor(LabelOwner owner, bool isUpright = false, bool isShort = false) const {
    PlotLabel label{{}, owner, isShort ? plot_.nameOf(owner) : plot_.labelOf(owner), {}, isUpright};
    if (owner.kind == LabelOwner::Point) {
      label.anchor = geometry_.centreOf(owner.index);
    } else if (owner.kind == LabelOwner::Line) {
      const double x = geometry_.toPixels(QPointF(plot_.lines[owner.index].namedNear.value_or(0), 1)).x();
      label.anchor =
          std::ranges::min(curves_.at(owner.index), {}, [x](QPointF at) { return std::abs(at.x() - x); });
    } else if (owner.kind == LabelOwner::Rule) {
      const PlotRule& rule = plot_.rules[owner.index];
      const double beyond = geometry_.beyond(rule);
      if (beyond != 0)
        label.text = rule.direction == Qt::Horizontal ? label.text + (beyond < 0 ? " ↑" : " ↓")
                     : beyond < 0                     ? "← " + label.text
                                                      : label.text + " →";
      label.anchor = geometry_.toPixels(rule).p1();
    } else {
      const PlotNote& note = plot_.notes[owner.index];
      label.text =
          note.isRight ? label.text + (note.isUp ? " ↗" : " ↘") : (note.isUp ? "↖ " : "↙ ") + label.text;
      label.anchor = {note.isRight ? area_.right() : area_.left(), note.isUp ? area_.top() : area_.bottom()};
    }
    const QFontMetricsF metrics(geometry_.fontOf(owner));
    const QSizeF size(metrics.horizontalAdvance(label.text), metrics.ascent() + 2);
    label.box.setSize(isUpright ? size.transposed() : size);
    return label;
  }

  void put(PlotLabel label, const LabelLayout::Place& place) {
    label.box = place.box;
    label.leader = place.leader;
    layout_.take(place);
    labels_.placed << label;
  }

  QRectF keptInside(QRectF box) const {
    const QRectF room = area_.adjusted(2, 2, -2, -2);
    box.moveTo(std::max(room.left(), std::min(box.left(), room.right() - box.width())),
               std::max(room.top(), std::min(box.top(), room.bottom() - box.height())));
    return box;
  }

  void placeMoved(LabelOwner owner, QPointF offset) {
    if (plot_.labelOf(owner).isEmpty() ||
        (owner.kind == LabelOwner::Point && !geometry_.visible().contains(owner.index)) ||
        (owner.kind == LabelOwner::Line && !curves_.contains(owner.index)))
      return;
    PlotLabel label = labelFor(owner);
    label.box.moveCenter(label.anchor + QPointF(offset.x(), -offset.y()) * usualTextPixels);
    const QRectF box = keptInside(label.box);
    if (owner.kind == LabelOwner::Point)
      return put(label, LabelLayout::leadingTo(box, label.anchor, radiusOf(owner.index)));
    QList<QPointF> along;
    if (owner.kind == LabelOwner::Line) along = curves_[owner.index];
    if (owner.kind == LabelOwner::Rule && geometry_.beyond(plot_.rules[owner.index]) == 0) {
      const QLineF line = geometry_.toPixels(plot_.rules[owner.index]);
      along = samplesOf(QPolygonF({line.p1(), line.p2()}), area_);
    }
    label.coversLines = !layout_.fits({box, {}}, Crossing::None);
    put(label,
        LabelLayout::leadingTo(box, along.isEmpty() ? box.center() : nearestOf(along, box.center()), 1));
  }

  // At the first of the places that no line touches. Failing that, it covers the lines at one.
  bool putClear(const QList<PlotLabel>& places) {
    for (const Crossing crossing : {Crossing::None, Crossing::ThinLines, Crossing::Any}) {
      for (PlotLabel label : places) {
        if (!layout_.fits({label.box.adjusted(-1.5, -1.5, 1.5, 1.5), {}}, crossing)) continue;
        label.coversLines = crossing != Crossing::None;
        put(label, label);
        return true;
      }
    }
    return false;
  }

  void placeNote(LabelOwner owner) {
    if (!isToPlace(owner)) return;
    const PlotNote& note = plot_.notes[owner.index];
    PlotLabel label = labelFor(owner);
    const QPointF corner(label.box.width() / 2 + 5, label.box.height() / 2 + 4);
    QList<PlotLabel> places;
    for (int away = 0; away < 14; ++away) {
      for (int down = 0; down <= away; ++down) {
        const QPointF inward = corner + QPointF(away - down, down) * 8;
        label.box.moveCenter(label.anchor + QPointF(note.isRight ? -inward.x() : inward.x(),
                                                    note.isUp ? inward.y() : -inward.y()));
        places << label;
      }
    }
    putClear(places);
  }

  // On either side of its line, and upright or without its figure only where it has to be.
  void placeRule(LabelOwner owner) {
    if (!isToPlace(owner)) return;
    const PlotRule& rule = plot_.rules[owner.index];
    const QLineF line = geometry_.toPixels(rule);
    const bool isLevel = rule.direction == Qt::Horizontal;
    const bool isBeyond = geometry_.beyond(rule) != 0;
    constexpr int steps = 32;
    QList<PlotLabel> places;
    for (const auto& [isUpright, isShort] :
         {std::pair{false, false}, {true, false}, {false, true}, {true, true}}) {
      if (isUpright && (isLevel || isBeyond)) continue;  // An arrow would turn with it.
      PlotLabel label = labelFor(owner, isUpright, isShort);
      const QPointF aside =
          isLevel ? QPointF(0, label.box.height() / 2 + 3) : QPointF(label.box.width() / 2 + 4, 0);
      for (int step = isLevel ? 0 : -1; step <= steps; ++step) {
        for (const double side : {-1, 1}) {
          // Beside the axis that it belongs to, if that is free.
          label.box.moveCenter(line.pointAt(step < 0 ? 1 : 1.0 * step / steps) + aside * side);
          const QRectF inside = keptInside(label.box);
          if (isLevel ? inside.top() != label.box.top() : inside.left() != label.box.left()) continue;
          places << label;
          places.back().box = inside;
        }
      }
    }
    // An arrow points the way from further in too.
    const qsizetype atTheEdge = isBeyond && !isLevel ? places.size() : 0;
    for (qsizetype i = 0; i < 6 * atTheEdge; ++i) {
      PlotLabel inward = places[i];
      inward.box.translate(geometry_.beyond(rule) > 0 ? -16 : 16, 0);
      places << inward;
    }
    if (!putClear(places) && !isBeyond) ++labels_.missing;
  }

  // Where no other named line is near.
  void placeCurve(LabelOwner owner) {
    if (!isToPlace(owner)) return;
    const PlotLabel label = labelFor(owner);
    QList<std::pair<double, QPointF>> anchors;
    for (const QPointF at : curves_[owner.index]) {
      double clearance = 20;
      for (const auto& [other, samples] : curves_) {
        if (other != owner.index)
          clearance = std::min(clearance, QLineF(at, nearestOf(samples, at)).length());
      }
      anchors.emplace_back(40 * std::abs(at.x() - label.anchor.x()) / area_.width() - clearance, at);
    }
    std::ranges::stable_sort(anchors, {}, &std::pair<double, QPointF>::first);
    for (const Crossing crossing : {Crossing::None, Crossing::ThinLines, Crossing::Any}) {
      for (const double gap : {3, 14, 26}) {
        for (const auto& [rank, at] : std::as_const(anchors)) {
          if (const auto found = layout_.findAt(at, 1, label.box.size(), gap, crossing))
            return put(label, *found);
        }
      }
    }
    ++labels_.missing;
  }

  // Leaves those in `points` that it has no room for.
  void placeInAColumn(QList<qsizetype>& points) {
    QList<PlotLabel> column;
    double left = 0;
    for (const qsizetype i : std::as_const(points)) {
      if (!plot_.points[i].prominent) continue;
      column << labelFor({LabelOwner::Point, i});
      left = std::max(left, geometry_.centreOf(i).x() + labelColumnGap);
    }
    if (column.isEmpty()) return;
    std::ranges::stable_sort(column, {}, [](const PlotLabel& label) { return label.anchor.y(); });
    const double step = column[0].box.height() + 0.5;
    const double highest = area_.top() + 1;
    const double slack = area_.height() - 2 - step * static_cast<double>(column.size());
    if (slack < 0 || std::ranges::any_of(column, [&](const PlotLabel& label) {
          return left + label.box.width() > area_.right();
        }))
      return;
    QList<double> tops;
    for (const PlotLabel& label : std::as_const(column)) tops << label.anchor.y() - step / 2;
    tops = spreadOut(tops, step);
    for (qsizetype i = 0; i < column.size(); ++i) {
      const PlotLabel& label = column[i];
      const double least = highest + step * static_cast<double>(i);
      const QRectF box({left, std::clamp(tops[i], least, least + slack)}, label.box.size());
      QLineF leader({left - 2, box.center().y()}, label.anchor);
      leader.setLength(leader.length() - radiusOf(label.owner.index));
      put(label, {box, leader});
      points.removeOne(label.owner.index);
    }
  }

  // Returns the prominent points that found no place.
  QList<qsizetype> placeInOrder(const QList<qsizetype>& order, LabelLayout layout) {
    const double anywhere =
        geometry_.content().medium.isExport || !geometry_.isCrowded() ? area_.width() + area_.height() : 48;
    // In a small figure, leader lines to the lesser points would be a tangle.
    const double near = area_.width() * area_.height() < 150'000 ? 7 : 30;
    QList<qsizetype> missing;
    for (const qsizetype i : order) {
      PlotLabel label = labelFor({LabelOwner::Point, i});
      const bool standsOut = geometry_.standsOut(i);
      label.box.moveTo(geometry_.markerBoxOf(i).right() + 3, label.anchor.y() - label.box.height() / 2);
      const std::optional<LabelLayout::Place> found =
          plot_.pointsEndBars && area_.contains(label.box)
              ? LabelLayout::Place{label.box, {}}
              : layout.place(label.anchor, radiusOf(i), label.box.size(), standsOut ? anywhere : near,
                             standsOut);
      if (found) labels_.placed << PlotLabel{*found, label.owner, label.text, label.anchor};
      if (!found && standsOut) missing << i;
    }
    return missing;
  }

  void placePoints() {
    QList<qsizetype> order;
    for (const qsizetype i : geometry_.visible()) {
      if ((geometry_.standsOut(i) || !geometry_.isCrowded()) && !geometry_.isDot(i) &&
          isToPlace({LabelOwner::Point, i}))
        order << i;
    }
    if (plot_.pointsEndLines) placeInAColumn(order);
    std::ranges::stable_sort(order, {}, [&](qsizetype i) {
      return std::pair(!geometry_.isSelected(i), !plot_.points[i].prominent);
    });
    // The screen has tooltips and zoom for the rest, and has to follow the wheel.
    constexpr qsizetype mostOnScreen = 80;
    const bool isExport = geometry_.content().medium.isExport;
    const qsizetype others = labels_.placed.size();
    QList<qsizetype> missing = placeInOrder(isExport ? order : order.mid(0, mostOnScreen), layout_);
    // Those that were hemmed in by their neighbours' labels go first in the next try.
    constexpr qsizetype mostWorthATry = 8;
    for (int tries = isExport                ? 12
                     : geometry_.isCrowded() ? 0
                                             : 2;
         tries > 0 && !missing.isEmpty() && missing.size() <= mostWorthATry; --tries) {
      std::stable_partition(order.begin(), order.end(), [&](qsizetype i) { return missing.contains(i); });
      labels_.placed.resize(others);
      missing = placeInOrder(order, layout_);
    }
    labels_.missing += missing.size();
  }

  const PlotGeometry& geometry_;
  const Plot& plot_;
  QRectF area_;
  LabelLayout layout_;
  std::map<qsizetype, QList<QPointF>> curves_;  // What is seen of the named lines.
  PlotLabels labels_;
};

}  // namespace

PlotLabels placeLabels(const PlotGeometry& geometry) { return LabelPlacer(geometry).run(); }

}  // namespace packscope
