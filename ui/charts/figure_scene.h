#pragma once

#include <QGraphicsScene>
#include <memory>

#include "ui/charts/figure_frame.h"
#include "ui/charts/plot_panel.h"

namespace packscope {

// Lays a figure out as a grid of panels inside its frame.
class FigureScene : public QGraphicsScene {
 public:
  explicit FigureScene(Medium medium = {});

  // On the screen, the scene grows taller than `size` rather than squeeze its plots.
  void setFigure(const Figure& figure, QSizeF size, const QStringList& selected = {});

  const FigureFrame& frame() const { return *frame_; }
  const std::vector<std::unique_ptr<PlotPanel>>& panels() const { return panels_; }
  PlotPanel* panelAt(QPointF pixel) const;
  QList<FigurePart> parts() const;  // Later ones lie on top.

 private:
  Medium medium_;
  FigureFrame* frame_;
  std::vector<std::unique_ptr<PlotPanel>> panels_;
};

}  // namespace packscope
