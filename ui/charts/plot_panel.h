#pragma once

#include "ui/charts/color_bar.h"
#include "ui/charts/figure_part.h"
#include "ui/charts/plot_layer.h"

class QCategoryAxis;
class QChart;
class QGraphicsScene;

namespace packscope {

// One plot in a scene: Qt Charts' frame and axes under our layer, and the zoom. This is the only
// class that uses Qt Charts. Pixels are the scene's.
class PlotPanel {
 public:
  PlotPanel(QGraphicsScene& scene, Medium medium);
  PlotPanel(const PlotPanel&) = delete;
  ~PlotPanel();

  // The zoom is kept while the axes stay the same.
  void setPlot(const Plot& plot, const QRectF& frame, const Theme& theme, const QStringList& selected);

  const PlotGeometry& geometry() const { return layer_->geometry(); }
  // Of prominent points and of rows, for which there is no room.
  qsizetype missingLabels() const { return geometry().missingLabels() + missingNames_; }
  QList<FigurePart> texts() const;  // Its titles and the names of its rows.
  QRectF area() const { return content_.area; }

  // Makes what lies in `pixels` fill the area, which zooms, pans or both.
  void showPixels(const QRectF& pixels);
  // Takes its zoom across and, if they have the same range, upwards.
  void follow(const PlotPanel& other);
  void comeToRest();
  void resetZoom();
  bool isZoomed() const { return zoomed_; }

 private:
  void fitScales();
  void makeRoomForLabels(double lastX);
  QList<Tick> xTicks(double pixels) const;
  void redraw();
  void placeTitles(const QStringList& yTitle);
  void placeRowNames(const QList<Tick>& names);

  QChart* chart_;
  QCategoryAxis* xAxis_;
  QCategoryAxis* yAxis_;
  QGraphicsSimpleTextItem* title_;
  QGraphicsSimpleTextItem* xTitle_;
  QGraphicsSimpleTextItem* yTitle_;
  std::vector<std::unique_ptr<QGraphicsSimpleTextItem>> rowNames_;
  PlotLayer* layer_;
  ColorBar* colorBar_;
  PlotGeometry::Content content_{};
  QRectF frame_;
  double lastTick_ = HUGE_VAL;  // Beyond it stand labels.
  qsizetype missingNames_ = 0;
  bool zoomed_ = false;
};

}  // namespace packscope
