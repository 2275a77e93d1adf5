#pragma once

#include <QGraphicsItem>

#include "ui/charts/plot_geometry.h"

namespace packscope {

// Tells which values an image's colours stand for.
class ColorBar : public QGraphicsItem {
 public:
  // Returns the width that it needs.
  int setImage(const PlotImage& image, const Theme& theme, const Medium& medium);
  void placeBeside(const QRectF& area);

  QRectF boundingRect() const override { return box_.adjusted(-1, -1, 1, 1); }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  QImage strip_;
  QStringList labels_;  // From the bottom up, evenly spread.
  QString unit_;
  QFont font_;
  Theme theme_{};
  QRectF box_;
  int width_ = 0;
};

}  // namespace packscope
