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
  std::vector<std::vector<int>> lines;
  for (int i = 0; i < count; ++i) {
    if (i == 0 || std::ssize(lines.back()) == columns || figure.plots[i].fillsRow ||
        figure.plots[i - 1].fillsRow)
      lines.emplace_back();
    lines.back().push_back(i);
  }
  const auto rows = static_cast<double>(lines.size());
  constexpr double lowestPlot = 150;
  const double lowest = std::max(figure.leastHeight, rows > 1 ? rows * lowestPlot : 0);
  if (!medium_.isExport && room.height() < lowest) {
    size.rheight() += lowest - room.height();
    room.setHeight(lowest);
  }
  setSceneRect({QPointF(), size});
  if (backgroundBrush().color() != figure.theme.surface) setBackgroundBrush(figure.theme.surface);

  double shares = 0;
  for (const std::vector<int>& line : lines) shares += figure.plots[line[0]].heightShare;
  panels_.resize(count);
  double top = room.top();
  for (const std::vector<int>& line : lines) {
    const Plot& first = figure.plots[line[0]];
    QRectF cell(room.left(), std::round(top), std::floor(room.width() / (first.fillsRow ? 1 : columns)),
                std::floor(room.height() * first.heightShare / shares));
    for (const int i : line) {
      if (!panels_[i]) panels_[i] = std::make_unique<PlotPanel>(*this, medium_);
      panels_[i]->setPlot(figure.plots[i], cell, figure.theme, selected);
      cell.translate(cell.width(), 0);
    }
    top = cell.bottom();
  }
}

QList<FigurePart> FigureScene::parts() const {
  QList<FigurePart> parts = frame_->parts();
  for (qsizetype panel = 0; panel < std::ssize(panels_); ++panel) {
    const PlotGeometry& geometry = panels_[panel]->geometry();
    const Plot& plot = geometry.content().plot;
    parts << panels_[panel]->texts();
    for (const PlotBox& box : plot.boxes) {
      // Those in a row go with its name.
      if (!box.text.isEmpty() && plot.y.names.isEmpty())
        parts << FigurePart{FigurePart::Box, geometry.toPixels(box), box.name};
    }
    for (qsizetype i = 0; i < plot.lines.size(); ++i) {
      const PlotLine& line = plot.lines[i];
      if (line.values.size() < 2 || !geometry.draws(line)) continue;
      const QPolygonF path = geometry.toPixels(line);
      const QPointF middle = (path[(path.size() - 1) / 2] + path[(path.size() + 1) / 2]) / 2;
      parts << FigurePart{FigurePart::Line,
                          {middle - QPointF(3, 3), QSizeF(6, 6)},
                          line.name,
                          panel,
                          {LabelOwner::Line, i},
                          {},
                          path};
    }
    for (const qsizetype i : geometry.visible()) {
      parts << FigurePart{FigurePart::Marker,     geometry.markerBoxOf(i), plot.points[i].label, panel,
                          {LabelOwner::Point, i}, geometry.centreOf(i)};
    }
    for (const PlotLabel& label : geometry.labels())
      parts << FigurePart{FigurePart::Label, label.box, label.text, panel, label.owner, label.anchor};
  }
  return parts;
}

PlotPanel* FigureScene::panelAt(QPointF pixel) const {
  for (const auto& panel : panels_) {
    if (panel->area().contains(pixel)) return panel.get();
  }
  return nullptr;
}

}  // namespace packscope
