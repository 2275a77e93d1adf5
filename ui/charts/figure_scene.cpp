#include "ui/charts/figure_scene.h"

#include <cmath>

namespace packscope {
namespace {

// The grid whose cells come closest to a comfortable shape.
int bestColumns(int plots, QSizeF room, const Medium& medium) {
  // An export cannot scroll, and its labels need the height.
  const double comfortable = medium.isExport ? 1.3 : 1.9;
  const double narrowest = medium.isExport ? 230 : 300;
  int best = 1;
  double bestMisfit = INFINITY;
  for (int columns = 1; columns <= plots && (columns == 1 || room.width() / columns >= narrowest);
       ++columns) {
    const int rows = (plots + columns - 1) / columns;
    const double shape = room.width() / columns / (std::max(room.height(), 1.0) / rows);
    const double misfit = std::abs(std::log(shape / comfortable)) + 0.4 * (rows * columns - plots);
    if (misfit < bestMisfit) {
      best = columns;
      bestMisfit = misfit;
    }
  }
  return best;
}

}  // namespace

FigureScene::FigureScene(Medium medium) : medium_(medium), frame_(new FigureFrame) {
  setItemIndexMethod(NoIndex);
  addItem(frame_);
}

void FigureScene::setFigure(const Figure& figure, QSizeF size, const QStringList& selected) {
  QRectF room = frame_->layOut(figure, size, medium_);
  const int count = static_cast<int>(figure.plots.size());
  const int columns = figure.columns ? figure.columns : bestColumns(count, room.size(), medium_);
  const int rows = (count + columns - 1) / columns;
  constexpr double lowestPlot = 150;
  const double lowest = std::max(figure.leastHeight, rows > 1 ? rows * lowestPlot : 0);
  if (!medium_.isExport && room.height() < lowest) {
    size.rheight() += lowest - room.height();
    room.setHeight(lowest);
  }
  setSceneRect({QPointF(), size});
  if (backgroundBrush().color() != figure.theme.surface) setBackgroundBrush(figure.theme.surface);

  double shares = 0;
  for (int i = 0; i < count; i += columns) shares += figure.plots[i].heightShare;
  panels_.resize(count);
  QRectF cell(room.topLeft(), QSizeF(std::floor(room.width() / columns), 0));
  for (int i = 0; i < count; ++i) {
    if (i % columns == 0) {
      cell.moveTop(std::round(cell.bottom()));
      cell.setHeight(std::floor(room.height() * figure.plots[i].heightShare / shares));
    }
    cell.moveLeft(room.left() + i % columns * cell.width());
    if (!panels_[i]) panels_[i] = std::make_unique<PlotPanel>(*this, medium_);
    panels_[i]->setPlot(figure.plots[i], cell, figure.theme, selected);
  }
}

PlotPanel* FigureScene::panelAt(QPointF pixel) const {
  for (const auto& panel : panels_) {
    if (panel->area().contains(pixel)) return panel.get();
  }
  return nullptr;
}

}  // namespace packscope
