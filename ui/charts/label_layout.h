#pragma once

#include <QLineF>
#include <QList>
#include <QRectF>
#include <optional>
#include <vector>

namespace packscope {

// Places labels one by one, so that none touches another, a leader line, the edge or what is to be avoided.
class LabelLayout {
 public:
  struct Place {
    QRectF box;
    QLineF leader;  // Null beside the marker.
  };

  explicit LabelLayout(const QRectF& area);

  void avoid(const QRectF& box);
  // A label that lies nearer to this than to its own point gets a leader line.
  void noteMarker(QPointF centre) { markers_ << centre; }
  // Such a line is crossed only by a label that would otherwise lie far from its point.
  void avoidLine(const QLineF& line) { lines_ << line; }

  // The nearest free place that is at most `reach` from the marker. One that `isNeeded` may cross lines.
  std::optional<Place> place(QPointF anchor, double radius, QSizeF size, double reach, bool isNeeded);

 private:
  QRect cellsUnder(const QRectF& box) const;
  bool isFree(const QRectF& box) const;
  std::optional<Place> placeAt(QPointF anchor, double radius, QSizeF size, double gap, bool mayCross) const;

  QRectF area_;
  int columns_;
  std::vector<char> occupied_;  // A grid, since there may be thousands of markers.
  QList<Place> places_;
  QList<QLineF> lines_;
  QList<QPointF> markers_;
};

}  // namespace packscope
