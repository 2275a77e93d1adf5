#pragma once

#include <QLineF>
#include <QList>
#include <QRectF>
#include <optional>
#include <vector>

namespace packscope {

// Moves ascending `tops` as little as it takes to set them `step` apart.
QList<double> spreadOut(const QList<double>& tops, double step);

// Places labels one by one, so that none touches another, a leader line, the edge or what is to be avoided.
class LabelLayout {
 public:
  struct Place {
    QRectF box;
    QLineF leader;  // Null beside the marker.
  };

  // The lines that a label may lie across.
  enum class Crossing { None, ThinLines, Any };

  explicit LabelLayout(const QRectF& area);

  void avoid(const QRectF& box);
  // A label that lies nearer to this than to its own point gets a leader line.
  void noteMarker(QPointF centre) { markers_ << centre; }
  void avoidLine(const QLineF& line, bool isThin) { (isThin ? thinLines_ : lines_) << line; }

  bool fits(const Place& place, Crossing crossing) const;
  // A place that fits, `gap` away from a marker.
  std::optional<Place> findAt(QPointF anchor, double radius, QSizeF size, double gap,
                              Crossing crossing) const;
  void take(const Place& place);
  // With a leader line, unless `box` lies beside the marker.
  static Place leadingTo(const QRectF& box, QPointF anchor, double radius);

  // Takes the nearest free place that is at most `reach` from the marker. One that `isNeeded` crosses a line
  // rather than lie far from its point.
  std::optional<Place> place(QPointF anchor, double radius, QSizeF size, double reach, bool isNeeded);

 private:
  QRect cellsUnder(const QRectF& box) const;
  bool isFree(const QRectF& box) const;

  QRectF area_;
  int columns_;
  std::vector<char> occupied_;  // A grid, since there may be thousands of markers.
  QList<Place> places_;
  QList<QLineF> lines_;
  QList<QLineF> thinLines_;
  QList<QPointF> markers_;
};

}  // namespace packscope
