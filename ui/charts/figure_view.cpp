#include "ui/charts/figure_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QRubberBand>
#include <QToolTip>
#include <limits>
#include <span>

#include "ui/support/text.h"

namespace packscope {

FigureView::FigureView()
    : band_(new QRubberBand(QRubberBand::Rectangle, viewport())),
      hoverRing_(scene_.addEllipse(-11, -11, 22, 22)) {
  setScene(&scene_);
  setInteractive(false);
  setAlignment(Qt::AlignLeft | Qt::AlignTop);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumHeight(180);
  setAcceptDrops(false);
  viewport()->setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  setViewportUpdateMode(BoundingRectViewportUpdate);
  setAccessibleDescription(
      "Plus and minus zoom, the arrows pan, Home resets, and 1 to 9 hide the legend's entries.");
  rest_.setSingleShot(true);
  rest_.callOnTimeout(this, &FigureView::comeToRest);
  hoverRing_->setZValue(1);
  hoverRing_->hide();
}

void FigureView::setFigure(Figure figure) {
  figure_ = std::move(figure);
  layOut();
}

void FigureView::setSelected(const QStringList& ids) {
  if (std::exchange(selected_, ids) != ids) layOut();
}

void FigureView::layOut() {
  scene_.setFigure(figure_, viewport()->size(), selected_);
  if (pointer_) hover(*pointer_);
  emit zoomChanged(isZoomed());
}

void FigureView::toggleHidden(const QString& name) {
  if (!hidden_.remove(name)) hidden_ << name;
  emit hiddenChanged();
}

void FigureView::resetZoom() {
  for (const auto& panel : scene_.panels()) panel->resetZoom();
  emit zoomChanged(false);
}

bool FigureView::isZoomed() const { return std::ranges::any_of(scene_.panels(), &PlotPanel::isZoomed); }

void FigureView::resizeEvent(QResizeEvent* event) {
  QGraphicsView::resizeEvent(event);
  layOut();
}

void FigureView::mousePressEvent(QMouseEvent* event) {
  endHover();
  drag_ = Drag{event->pos(), event->pos(),
               event->button() != Qt::LeftButton || event->modifiers() != Qt::NoModifier};
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) {
    hover(event->pos());
    return;
  }
  PlotPanel* panel = panelAt(drag_->start);
  drag_->moved |= (event->pos() - drag_->start).manhattanLength() >= QApplication::startDragDistance();
  if (!panel || !drag_->moved || !zoomable_ || panel->geometry().content().plot.isTreemap()) return;
  if (drag_->pans) {
    viewport()->setCursor(Qt::ClosedHandCursor);
    showPixels(*panel, panel->area().translated(std::exchange(drag_->last, event->pos()) - event->pos()));
  } else {
    band_->setGeometry(QRect::span(drag_->start, event->pos()) & mapFromScene(panel->area()).boundingRect());
    band_->show();
  }
}

void FigureView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  if (!drag) return;
  viewport()->unsetCursor();
  const QPointF pixel = mapToScene(drag->start);
  PlotPanel* panel = panelAt(drag->start);
  if (band_->isVisible()) {
    band_->hide();
    const QRectF pixels = mapToScene(band_->geometry()).boundingRect();
    if (panel && isMarkable_) {
      const QPointF low = panel->geometry().valueAt(pixels.bottomLeft());
      const QPointF high = panel->geometry().valueAt(pixels.topRight());
      emit marked({low.x(), high.x()}, {low.y(), high.y()});
    } else if (panel && std::min(band_->width(), band_->height()) > 5) {
      showPixels(*panel, pixels);
    }
  } else if (const LegendEntry* entry = scene_.frame().legendEntryAt(pixel); entry && entry->canHide) {
    toggleHidden(entry->name);
  } else if (panel && !drag->moved) {
    emit clicked(panel->geometry().idAt(pixel), drag->pans);
  }
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
  const PlotPanel* panel = panelAt(event->pos());
  const QString id = panel ? panel->geometry().idAt(mapToScene(event->pos())) : QString();
  if (panel && !panel->geometry().pixelOf(id)) {
    resetZoom();
    emit opened(id);
  } else {
    mousePressEvent(event);
  }
}

void FigureView::wheelEvent(QWheelEvent* event) {
  const QPoint position = event->position().toPoint();
  if (PlotPanel* panel = zoomable_ ? panelAt(position) : nullptr) {
    zoom(*panel, mapToScene(position), std::pow(0.8, event->angleDelta().y() / 120.0));
  } else {
    QGraphicsView::wheelEvent(event);
  }
}

void FigureView::keyPressEvent(QKeyEvent* event) {
  std::span leading(scene_.panels());
  if (figure_.zoomsAsOne) leading = leading.first(1);
  const auto pan = [&](double right, double down) {
    for (const auto& panel : leading) {
      showPixels(*panel, panel->area().translated(right * panel->area().width() / 10,
                                                  down * panel->area().height() / 10));
    }
  };
  const auto zoomAll = [&](double factor) {
    for (const auto& panel : leading) zoom(*panel, panel->area().center(), factor);
  };
  if (event->key() >= Qt::Key_1 && event->key() <= Qt::Key_9) {
    const qsizetype index = event->key() - Qt::Key_1;
    if (index < figure_.legend.size() && figure_.legend[index].canHide)
      toggleHidden(figure_.legend[index].name);
    return;
  }
  switch (zoomable_ ? event->key() : 0) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoomAll(0.8);
    case Qt::Key_Minus: return zoomAll(1.25);
    case Qt::Key_Left: return pan(-1, 0);
    case Qt::Key_Right: return pan(1, 0);
    case Qt::Key_Up: return pan(0, -1);
    case Qt::Key_Down: return pan(0, 1);
    case Qt::Key_Home: return resetZoom();
    default: QAbstractScrollArea::keyPressEvent(event);
  }
}

void FigureView::leaveEvent(QEvent* /*event*/) { endHover(); }

// The scene has no tooltips, and would take ours away once the pointer has rested for a second.
bool FigureView::viewportEvent(QEvent* event) {
  return event->type() == QEvent::ToolTip || QGraphicsView::viewportEvent(event);
}

QString FigureView::tooltipAt(QPoint position) const {
  const QPointF pixel = mapToScene(position);
  if (const LegendEntry* entry = scene_.frame().legendEntryAt(pixel)) {
    const QString click = !entry->canHide ? ""
                          : entry->hidden ? "\nClick to show it again."
                                          : "\nClick to hide it.";
    const QString text = (entry->meaning + click).trimmed();
    return text.isEmpty() ? text : plainTooltip(text);
  }
  const PlotPanel* panel = panelAt(position);
  const QString id = panel && figure_.details ? panel->geometry().idAt(pixel) : QString();
  return id.isEmpty() ? id : figure_.details(id);
}

void FigureView::hover(QPoint position) {
  pointer_ = position;
  const QPointF pixel = mapToScene(position);
  const PlotPanel* panel = panelAt(position);
  const std::optional<QPointF> point =
      panel ? panel->geometry().pixelOf(panel->geometry().idAt(pixel)) : std::nullopt;
  const LegendEntry* entry = scene_.frame().legendEntryAt(pixel);
  viewport()->setCursor(point || (entry && entry->canHide) ? Qt::PointingHandCursor : Qt::ArrowCursor);
  hoverRing_->setPen(QPen(figure_.theme.muted, 1.2));
  hoverRing_->setPos(point.value_or(pixel));
  hoverRing_->setVisible(point && figure_.details);
  rest_.start(std::chrono::milliseconds(40));
}

void FigureView::comeToRest() {
  for (const auto& panel : scene_.panels()) panel->comeToRest();
  if (!pointer_) return;
  const QString text = tooltipAt(*pointer_);
  if (text.isEmpty()) return endHover(pointer_);
  hasTooltip_ = true;
  QToolTip::showText(viewport()->mapToGlobal(mapFromScene(hoverRing_->pos() + QPointF(10, 0))), text,
                     viewport(), {}, std::numeric_limits<int>::max());
}

void FigureView::endHover(std::optional<QPoint> pointer) {
  pointer_ = pointer;
  hoverRing_->hide();
  if (std::exchange(hasTooltip_, false)) QToolTip::hideText();
}

void FigureView::zoom(PlotPanel& panel, QPointF centre, double factor) {
  const QRectF area = panel.area();
  showPixels(panel, {centre + (area.topLeft() - centre) * factor, area.size() * factor});
}

void FigureView::showPixels(PlotPanel& panel, const QRectF& pixels) {
  if (panel.geometry().content().plot.isTreemap()) return;
  endHover();
  panel.showPixels(pixels);
  for (const auto& other : scene_.panels()) {
    const bool isAlike = other->geometry().content().plot.x.range == panel.geometry().content().plot.x.range;
    if (figure_.zoomsAsOne && isAlike && other.get() != &panel) other->follow(panel);
  }
  rest_.start(std::chrono::milliseconds(150));
  emit zoomChanged(true);
}

}  // namespace packscope
