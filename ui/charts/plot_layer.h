#pragma once

#include <QGraphicsItem>

#include "ui/charts/scale.h"

namespace packscope {

// Paints a plot's boxes, lines, points and labels as one item. Qt Charts makes an item of each
// point, which is too slow for thousands.
class PlotLayer : public QGraphicsItem {
 public:
  struct Content {
    Plot plot;
    Scale x;
    Scale y;
    QRectF area;
    Theme theme;
    QStringList selected;
    bool forScreen = true;  // An export needs shapes, not cached pictures of them.
  };

  struct Label {
    qsizetype point;
    QRectF box;
  };

  explicit PlotLayer(QGraphicsItem* parent) : QGraphicsItem(parent) {}

  void setContent(Content content);
  const Content& content() const { return content_; }
  const QList<Label>& labels() const { return labels_; }

  QPointF toPixels(QPointF value) const;

  // The id of the nearest point within reach, or else of the box there.
  QString idAt(QPointF pixel) const;
  std::optional<QPointF> pixelOf(const QString& id) const;

  QRectF boundingRect() const override { return content_.area; }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  QRectF toPixels(const PlotBox& box) const;
  QLineF toPixels(const PlotRule& rule) const;
  QRectF labelBoxOf(const PlotRule& rule) const;
  bool isCrowded() const;
  bool isSelected(const PlotPoint& point) const;
  bool standsOut(const PlotPoint& point) const { return point.prominent || isSelected(point); }
  double radiusOf(const PlotPoint& point) const;
  QFont fontOf(const PlotPoint& point) const;
  void placeLabels();

  void paintImage(QPainter& painter) const;
  void paintRules(QPainter& painter) const;
  void paintBoxes(QPainter& painter) const;
  void paintLine(QPainter& painter, const PlotLine& line) const;
  void paintCrowd(QPainter& painter) const;
  void paintPoint(QPainter& painter, qsizetype index) const;
  void paintLabels(QPainter& painter) const;

  Content content_{};
  QList<QPointF> pixels_;
  QList<qsizetype> visible_;
  QList<Label> labels_;
};

}  // namespace packscope
