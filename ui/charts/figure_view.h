#pragma once

#include <QGraphicsView>
#include <QSet>
#include <QTimer>

#include "ui/charts/figure_scene.h"

class QRubberBand;

namespace packscope {

// A figure on the screen, with its gestures. No event reaches Qt Charts, whose handlers can crash.
class FigureView : public QGraphicsView {
  Q_OBJECT

 public:
  FigureView();

  void setFigure(Figure figure);
  void setSelected(const QStringList& ids);
  const Figure& figure() const { return figure_; }
  const FigureScene& figureScene() const { return scene_; }

  // The legend's entries that the user has switched off. It is for the page to leave them out.
  const QSet<QString>& hidden() const { return hidden_; }

  // Otherwise the wheel and the arrows scroll.
  void setZoomable(bool zoomable) { zoomable_ = zoomable; }
  // Then a drag marks what it covers, and only the wheel and the keys zoom.
  void setMarkable() { isMarkable_ = true; }
  void resetZoom();
  bool isZoomed() const;

 signals:
  // `id` is empty for a click on nothing. `adding` is a click with Ctrl or Shift, or the right button.
  void clicked(const QString& id, bool adding);
  void opened(const QString& id);  // By a double click.
  void marked(packscope::Interval x, packscope::Interval y);
  void hiddenChanged();
  void zoomChanged(bool zoomed);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  struct Drag {
    QPoint start;
    QPoint last;
    bool pans;
    bool moved = false;
  };

  void layOut();
  void toggleHidden(const QString& name);
  QString tooltipAt(QPoint position) const;
  void hover(QPoint position);
  void endHover(std::optional<QPoint> pointer = {});
  void comeToRest();
  void zoom(PlotPanel& panel, QPointF centre, double factor);
  void showPixels(PlotPanel& panel, const QRectF& pixels);
  PlotPanel* panelAt(QPoint position) const { return scene_.panelAt(mapToScene(position)); }

  FigureScene scene_;
  Figure figure_{currentTheme()};
  QStringList selected_;
  QSet<QString> hidden_;
  bool zoomable_ = true;
  bool isMarkable_ = false;
  std::optional<Drag> drag_;
  QRubberBand* band_;
  QGraphicsEllipseItem* hoverRing_;
  std::optional<QPoint> pointer_;  // While it hovers.
  bool hasTooltip_ = false;
  QTimer rest_;  // What is slow waits until the pointer and the wheel pause.
};

}  // namespace packscope
