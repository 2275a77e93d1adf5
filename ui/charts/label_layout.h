#pragma once

#include <QLineF>
#include <QList>
#include <QRectF>
#include <optional>

namespace packscope {

// Places labels one by one, so that none touches another, a marker or the edge.
class LabelLayout {
 public:
  explicit LabelLayout(const QRectF& area);

  void avoidMarker(QPointF centre, double radius);
  void avoid(const QRectF& box) { labels_ << box; }

  // Lines are crossed only by labels that `insist`, and only as a last resort.
  void avoidLine(const QLineF& line) { lines_ << line; }

  // A label that insists may also lie further out, where it needs a leader line.
  std::optional<QRectF> place(QPointF anchor, double radius, QSizeF size, bool insist);

 private:
  QRect cellsUnder(const QRectF& box) const;
  bool isFree(const QRectF& box) const;
  bool crossesLine(const QRectF& box) const;

  QRectF area_;
  int columns_;
  std::vector<bool> occupied_;  // A grid, since there may be thousands of markers.
  QList<QRectF> labels_;
  QList<QLineF> lines_;
};

}  // namespace packscope
