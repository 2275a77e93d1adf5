#include "ui/charts/plot_panel.h"

#include <QCategoryAxis>
#include <QChart>
#include <QFontMetricsF>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>

namespace packscope {
namespace {

constexpr int axisTitlePixels = 19;
constexpr int titleLinePixels = 14;
constexpr QSizeF usualMargins(90, 64);

QFont tickFont() { return unkerned(uiFont(12)); }

// Qt Charts lays out again on every setter, so only what differs is set.
void styleAxis(QCategoryAxis& axis, const PlotAxis& wanted, const Theme& theme, const Medium& medium) {
  if (axis.labelsColor() != theme.muted) {
    axis.setLabelsColor(theme.muted);

    axis.setGridLinePen(QPen(theme.grid, 1));
    // With square caps, the tick that Qt Charts keeps unplaced would be a dot in the corner.
    axis.setLinePen(QPen(medium.isExport ? theme.muted : theme.border, 1, Qt::SolidLine, Qt::FlatCap));
  }
  axis.setGridLineVisible(wanted.names.isEmpty());
  axis.setLineVisible(wanted.names.size() != 1 || !wanted.names[0].label.isEmpty());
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

// One line or, if that is too long, the two that are most alike in length.
QStringList linesOf(const QString& title, const QFont& font, double room) {
  if (title.isEmpty()) return {};
  if (QFontMetricsF(font).horizontalAdvance(title) <= room) return {title};
  qsizetype best = 0;
  for (qsizetype i = 0; i < title.size(); ++i) {
    if (title[i] == ' ' && std::abs(2 * i - title.size()) < std::abs(2 * best - title.size())) best = i;
  }
  return best ? QStringList{title.first(best), title.sliced(best + 1)} : QStringList{title};
}

bool sameAxis(const PlotAxis& a, const PlotAxis& b) {
  return a.title == b.title && a.logarithmic == b.logarithmic && a.range == b.range;
}

}  // namespace

PlotPanel::PlotPanel(QGraphicsScene& scene, Medium medium)
    : chart_(new QChart),
      xAxis_(new QCategoryAxis(chart_)),
      yAxis_(new QCategoryAxis(chart_)),
      title_(scene.addSimpleText({}, uiFont(13, QFont::DemiBold))),
      xTitle_(scene.addSimpleText({}, uiFont(12, QFont::Medium))),
      yTitle_(scene.addSimpleText({}, uiFont(12, QFont::Medium))),
      layer_(new PlotLayer),
      colorBar_(new ColorBar) {
  yTitle_->setRotation(-90);
  content_.medium = medium;
  chart_->legend()->hide();
  chart_->setBackgroundVisible(false);
  chart_->setMinimumSize(1, 1);
  chart_->layout()->setContentsMargins(0, 0, 0, 0);
  auto* series = new QLineSeries;  // Axes follow their range only when a series is attached.
  chart_->addSeries(series);
  for (QCategoryAxis* axis : {xAxis_, yAxis_}) {
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setTruncateLabels(false);
    axis->setLabelsFont(tickFont());

    chart_->addAxis(axis, axis == xAxis_ ? Qt::AlignBottom : Qt::AlignLeft);
    series->attachAxis(axis);
  }

  scene.addItem(chart_);
  scene.addItem(layer_);
  scene.addItem(colorBar_);
}

PlotPanel::~PlotPanel() {
  delete colorBar_;
  delete layer_;
  delete title_;
  delete xTitle_;
  delete yTitle_;
  delete chart_;
}

void PlotPanel::setPlot(const Plot& plot, const QRectF& frame, const Theme& theme,
                        const QStringList& selected) {
  zoomed_ = zoomed_ && sameAxis(plot.x, content_.plot.x) && sameAxis(plot.y, content_.plot.y) &&
            (plot.title == content_.plot.title || plot.idOfPlace);  // Other planes of an array keep it.
  frame_ = frame;
  content_.plot = plot;
  content_.theme = theme;
  content_.selected = selected;
  content_.selectedPoints.clear();
  for (qsizetype i = 0; !selected.isEmpty() && i < plot.points.size(); ++i) {
    if (selected.contains(plot.points[i].id)) content_.selectedPoints << i;
  }
  styleAxis(*xAxis_, plot.x, theme, content_.medium);
  styleAxis(*yAxis_, plot.y, theme, content_.medium);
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
  for (const PlotPoint& point : plot.points) {
    const QLineF span = point.spanOf(point.hasWhiskers() ? point.interval : QPointF());
    add(span.p1());
    add(span.p2());
  }
  for (const PlotLine& line : plot.lines) std::ranges::for_each(line.values, add);
  for (const PlotBox& box : plot.boxes) {
    add({box.x.low, box.y.low});
    add({box.x.high, box.y.high});
  }
  for (const PlotRule& rule : plot.rules) {
    if (rule.stretchesAxis) (rule.direction == Qt::Horizontal ? ys : xs).push_back(rule.value);
  }
  content_.x = Scale(plot.x, xs);
  content_.y = Scale(plot.y, ys);
  lastTick_ = HUGE_VAL;
  if (plot.pointsEndLines && !plot.x.range && !xs.empty()) makeRoomForLabels(std::ranges::max(xs));
}

void PlotPanel::makeRoomForLabels(double lastX) {
  const QFontMetricsF metrics(content_.medium.font(12, QFont::DemiBold));
  double needed = 0;
  for (const PlotPoint& point : std::as_const(content_.plot.points))
    needed = std::max(needed, metrics.horizontalAdvance(point.label) + labelColumnGap + 2);
  const double share = std::min(needed / std::max(frame_.width() - usualMargins.width(), 1.0), 0.55);
  const Interval shown = content_.x.shown();
  content_.x.show(
      {shown.low, std::max(shown.high, std::lerp(shown.low, content_.x.position(lastX), 1 / (1 - share)))});
  lastTick_ = lastX * 1.001;
}

// They stand closer together rather than be too few to read a value from.
QList<Tick> PlotPanel::xTicks(double pixels) const {
  constexpr qsizetype enough = 4;
  const double label = widest(content_.x.ticks(pixels, 56));
  QList<Tick> ticks;
  for (const double gap : {std::max(label + 22, 56.0), std::max(label + 6, 30.0)}) {
    ticks = content_.x.ticks(pixels, gap);
    ticks.removeIf([this](const Tick& tick) { return !zoomed_ && tick.value > lastTick_; });
    if (ticks.size() >= enough) break;
  }
  return ticks;
}

void PlotPanel::redraw() {
  const Plot& plot = content_.plot;
  const bool namedRows = !plot.y.names.isEmpty();
  // Ticks depend on the area and the area on the ticks, so they are chosen for about what it will be.
  const QSizeF about = frame_.size() - usualMargins;
  const QList<Tick> yTicks = content_.y.ticks(about.height(), 28);
  const QStringList yTitle = linesOf(plot.y.title, yTitle_->font(), frame_.height() - 8);
  setTicks(*xAxis_, content_.x, xTicks(about.width()));
  setTicks(*yAxis_, content_.y, namedRows ? QList<Tick>() : yTicks);
  const QMargins margins((namedRows ? qCeil(widest(yTicks)) + 4 : 2) +
                             (yTitle.isEmpty() ? 0 : axisTitlePixels) +
                             (yTitle.size() > 1 ? titleLinePixels : 0),
                         plot.title.isEmpty() ? 6 : 24,
                         plot.image ? colorBar_->setImage(*plot.image, content_.theme, content_.medium) : 18,
                         plot.x.title.isEmpty() ? 2 : 2 + axisTitlePixels);
  if (chart_->margins() != margins) chart_->setMargins(margins);
  chart_->setGeometry(frame_);
  chart_->layout()->activate();

  // The layer follows Qt Charts' layout. With a fixed plot area, 6.4 leaves its axes where they were.
  content_.area = chart_->mapRectToScene(chart_->plotArea());
  placeTitles(yTitle);
  colorBar_->setVisible(plot.image.has_value());
  colorBar_->placeBeside(content_.area);
  layer_->setContent(content_);
  placeRowNames(namedRows ? yTicks : QList<Tick>());
}

// Qt Charts would lay its own out as rich text, many times over for each step of a zoom.
void PlotPanel::placeTitles(const QStringList& yTitle) {
  const auto fit = [this](QGraphicsSimpleTextItem* item, QStringList lines, double room) {
    for (QString& line : lines) line = QFontMetricsF(item->font()).elidedText(line, Qt::ElideRight, room);
    item->setText(lines.join('\n'));
    item->setBrush(content_.theme.text);
    return item->boundingRect().width();
  };
  const QRectF area = content_.area;
  fit(title_, {content_.plot.title}, frame_.right() - area.left() - 2);
  title_->setPos(area.left(), frame_.top() + 4);
  const double across = fit(xTitle_, {content_.plot.x.title}, frame_.width() - 8);
  xTitle_->setPos(std::min(area.center().x() - across / 2, frame_.right() - across - 4),
                  frame_.bottom() - axisTitlePixels);
  const double up = fit(yTitle_, yTitle, frame_.height() - 8);
  yTitle_->setPos(frame_.left() + 3, std::max(area.center().y() + up / 2, frame_.top() + up + 4));
}

QList<FigurePart> PlotPanel::texts() const {
  const Plot& plot = content_.plot;
  QList<FigurePart> parts;
  for (const auto& [item, text] :
       {std::pair{title_, plot.title}, {xTitle_, plot.x.title}, {yTitle_, plot.y.title}}) {
    if (!text.isEmpty()) parts << FigurePart{FigurePart::Heading, item->sceneBoundingRect(), text};
  }
  for (const auto& item : rowNames_) {
    if (!item->text().isEmpty())
      parts << FigurePart{FigurePart::RowName, item->sceneBoundingRect(), item->text()};
  }
  return parts;
}

// Qt Charts drops labels that are closer than its generous margins, and every row needs its name.
void PlotPanel::placeRowNames(const QList<Tick>& names) {
  const double rowHeight = content_.area.height() / static_cast<double>(std::max<qsizetype>(names.size(), 1));
  const QFont font = content_.medium.font(std::min(static_cast<int>(rowHeight) - 2, 12));
  const qsizetype stride = qCeil(0.9 * font.pixelSize() / std::max(rowHeight, 0.1));
  rowNames_.resize((names.size() + stride - 1) / stride);
  missingNames_ = names.size() - std::ssize(rowNames_);
  for (qsizetype i = 0; i < names.size(); i += stride) {
    auto& item = rowNames_[i / stride];
    if (!item) item.reset(chart_->scene()->addSimpleText({}));
    item->setFont(font);
    item->setText(names[i].label);
    item->setBrush(content_.theme.muted);
    const QSizeF size = item->boundingRect().size();
    item->setPos(content_.area.left() - size.width() - 7,
                 geometry().toPixels(QPointF(0, names[i].value)).y() - size.height() / 2);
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
  zoomed_ = content_.isMoving = true;
  redraw();
}

void PlotPanel::follow(const PlotPanel& other) {
  content_.x.show(other.content_.x.shown());
  if (content_.plot.y.range == other.content_.plot.y.range) content_.y.show(other.content_.y.shown());
  zoomed_ = content_.isMoving = true;
  redraw();
}

void PlotPanel::comeToRest() {
  if (std::exchange(content_.isMoving, false)) layer_->setContent(content_);
}

void PlotPanel::resetZoom() {
  zoomed_ = false;
  fitScales();
  redraw();
}

}  // namespace packscope
