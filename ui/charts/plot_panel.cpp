#include "ui/charts/plot_panel.h"

#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>

namespace packscope {
namespace {

QFont tickFont() { return uiFont(12); }

// Qt Charts lays out again on every setter, so only what differs is set.
void styleAxis(QCategoryAxis& axis, const PlotAxis& wanted, const Theme& theme) {
  if (axis.labelsColor() != theme.muted) {
    axis.setLabelsColor(theme.muted);
    axis.setTitleBrush(theme.text);
    axis.setGridLinePen(QPen(theme.grid, 1));
    axis.setLinePen(QPen(theme.border, 1));
  }
  axis.setGridLineVisible(wanted.names.isEmpty());
  axis.setTitleText(wanted.title.toHtmlEscaped());
}

void setTicks(QCategoryAxis& axis, const Scale& scale, const QList<Tick>& ticks) {
  QStringList labels;
  for (const Tick& tick : ticks) {
    // Labels are HTML, and a repeated one would be dropped.
    QString label = tick.label.toHtmlEscaped();
    while (labels.contains(label)) label += QChar(0x200B);
    labels << label;
  }
  bool same = labels == axis.categoriesLabels();
  for (qsizetype i = 0; same && i < ticks.size(); ++i)
    same = axis.endValue(labels[i]) == scale.position(ticks[i].value);
  if (!same) {
    const QSignalBlocker untilAllAreSet(axis);
    for (const QString& old : axis.categoriesLabels()) axis.remove(old);
    axis.setStartValue(-1e30);
    for (qsizetype i = 0; i < ticks.size(); ++i) axis.append(labels[i], scale.position(ticks[i].value));
  }
  axis.setRange(scale.shown().low, scale.shown().high);
  if (!same) emit axis.categoriesChanged();
}

double widest(const QList<Tick>& ticks) {
  const QFontMetricsF metrics(tickFont());
  double width = 0;
  for (const Tick& tick : ticks) width = std::max(width, metrics.horizontalAdvance(tick.label));
  return width;
}

bool sameAxis(const PlotAxis& a, const PlotAxis& b) {
  return a.title == b.title && a.logarithmic == b.logarithmic && a.range == b.range;
}

}  // namespace

PlotPanel::PlotPanel(QGraphicsScene& scene, bool forScreen)
    : chart_(new QChart),
      xAxis_(new QCategoryAxis(chart_)),
      yAxis_(new QCategoryAxis(chart_)),
      title_(scene.addSimpleText({}, uiFont(13, QFont::DemiBold))),
      layer_(new PlotLayer(nullptr)) {
  content_.forScreen = forScreen;
  chart_->legend()->hide();
  chart_->setBackgroundVisible(false);
  chart_->setMargins({});
  chart_->layout()->setContentsMargins(0, 0, 0, 0);
  auto* series = new QLineSeries;  // Axes follow their range only when a series is attached.
  chart_->addSeries(series);
  for (QCategoryAxis* axis : {xAxis_, yAxis_}) {
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setTruncateLabels(false);
    axis->setLabelsFont(tickFont());
    axis->setTitleFont(uiFont(12, QFont::Medium));
    chart_->addAxis(axis, axis == xAxis_ ? Qt::AlignBottom : Qt::AlignLeft);
    series->attachAxis(axis);
  }
  if (forScreen) layer_->setCacheMode(QGraphicsItem::DeviceCoordinateCache);
  scene.addItem(chart_);
  scene.addItem(layer_);
}

PlotPanel::~PlotPanel() {
  delete layer_;
  delete title_;
  delete chart_;
}

void PlotPanel::setPlot(const Plot& plot, const QRectF& frame, const Theme& theme,
                        const QStringList& selected) {
  zoomed_ = zoomed_ && sameAxis(plot.x, content_.plot.x) && sameAxis(plot.y, content_.plot.y) &&
            plot.title == content_.plot.title;
  frame_ = frame;
  content_.plot = plot;
  content_.theme = theme;
  content_.selected = selected;
  styleAxis(*xAxis_, plot.x, theme);
  styleAxis(*yAxis_, plot.y, theme);
  if (!zoomed_) fitScales();
  redraw();
}

void PlotPanel::fitScales() {
  const Plot& plot = content_.plot;
  std::vector<double> xs;
  std::vector<double> ys;
  const auto add = [&](QPointF value) {
    xs.push_back(value.x());
    ys.push_back(value.y());
  };
  for (const PlotPoint& point : plot.points) add(point.value);
  for (const PlotLine& line : plot.lines) std::ranges::for_each(line.values, add);
  for (const PlotBox& box : plot.boxes) {
    add({box.x.low, box.y.low});
    add({box.x.high, box.y.high});
  }
  content_.x = Scale(plot.x, xs);
  content_.y = Scale(plot.y, ys);
}

void PlotPanel::redraw() {
  const Plot& plot = content_.plot;
  constexpr double titleRoom = 22;
  QRectF area =
      frame_.adjusted(0, plot.title.isEmpty() ? 8 : 26, -22, -24 - (plot.x.title.isEmpty() ? 0 : titleRoom));
  area.setHeight(std::max(area.height(), 10.0));
  const QList<Tick> yTicks = content_.y.ticks(area.height(), 30);
  area.setLeft(std::round(area.left() + std::max(widest(yTicks), 26.0) + 14 +
                          (plot.y.title.isEmpty() ? 0 : titleRoom)));
  area.setWidth(std::max(area.width(), 10.0));
  const QList<Tick> xTicks =
      content_.x.ticks(area.width(), std::max(widest(content_.x.ticks(area.width(), 56)) + 22, 56.0));

  content_.area = area;
  chart_->setGeometry(frame_);
  chart_->setPlotArea(area.translated(-frame_.topLeft()));
  setTicks(*xAxis_, content_.x, xTicks);
  setTicks(*yAxis_, content_.y, plot.y.names.isEmpty() ? yTicks : QList<Tick>());
  chart_->layout()->activate();
  title_->setText(QFontMetricsF(title_->font()).elidedText(plot.title, Qt::ElideRight, area.width() + 16));
  title_->setBrush(content_.theme.text);
  title_->setPos(area.left(), frame_.top() + 4);
  layer_->setContent(content_);
  placeRowNames(plot.y.names.isEmpty() ? QList<Tick>() : yTicks);
}

// Qt Charts drops labels that are closer than its generous margins, and every row needs its name.
void PlotPanel::placeRowNames(const QList<Tick>& names) {
  rowNames_.resize(names.size());
  const double rowHeight = content_.area.height() / static_cast<double>(std::max<qsizetype>(names.size(), 1));
  for (qsizetype i = 0; i < names.size(); ++i) {
    auto& item = rowNames_[i];
    if (!item) item.reset(chart_->scene()->addSimpleText({}));
    item->setFont(uiFont(std::clamp(static_cast<int>(rowHeight) - 2, 7, 12)));
    item->setText(names[i].label);
    item->setBrush(content_.theme.muted);
    const QSizeF size = item->boundingRect().size();
    item->setPos(content_.area.left() - size.width() - 7,
                 layer_->toPixels(QPointF(0, names[i].value)).y() - size.height() / 2);
  }
}

void PlotPanel::showPixels(const QRectF& pixels) {
  const QRectF area = content_.area;
  const auto narrow = [](Scale& scale, double from, double to) {
    const Interval shown = scale.shown();
    scale.show({std::lerp(shown.low, shown.high, from), std::lerp(shown.low, shown.high, to)});
  };
  narrow(content_.x, (pixels.left() - area.left()) / area.width(),
         (pixels.right() - area.left()) / area.width());
  if (content_.plot.y.names.isEmpty()) {
    narrow(content_.y, (area.bottom() - pixels.bottom()) / area.height(),
           (area.bottom() - pixels.top()) / area.height());
  }
  zoomed_ = true;
  redraw();
}

void PlotPanel::resetZoom() {
  zoomed_ = false;
  fitScales();
  redraw();
}

}  // namespace packscope
