#pragma once

#include <QGraphicsItem>

#include "ui/charts/plot_geometry.h"

namespace packscope {

// Paints a plot's boxes, lines, points and labels as one item. Qt Charts makes an item of each
// point, which is too slow for thousands.
class PlotLayer : public QGraphicsItem {
 public:
  void setContent(PlotGeometry::Content content);
  const PlotGeometry& geometry() const { return geometry_; }

  QRectF boundingRect() const override { return content().area; }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  const PlotGeometry::Content& content() const { return geometry_.content(); }
  void paintImage(QPainter& painter) const;
  void paintRules(QPainter& painter) const;
  void paintBoxes(QPainter& painter) const;
  void paintLine(QPainter& painter, const PlotLine& line) const;
  void paintCrowd(QPainter& painter) const;
  void paintPoint(QPainter& painter, qsizetype index) const;
  void paintLabel(QPainter& painter, const PlotLabel& label) const;

  PlotGeometry geometry_;
};

}  // namespace packscope
