#pragma once

#include "ui/charts/figure.h"
#include "ui/charts/plot_labels.h"
#include "ui/charts/scale.h"

namespace packscope {

constexpr double usualTextPixels = 12;  // Of the scene.
constexpr double labelColumnGap = 20;   // From the ends of lines to their labels.

// Where it is drawn decides how much care a figure's layout takes.
struct Medium {
  bool isExport = false;
  int smallestText = 7;  // In the scene's pixels.

  QFont font(int pixels, QFont::Weight weight = QFont::Normal) const {
    return uiFont(std::max(pixels, smallestText), weight);
  }
};

// Where a plot's parts lie, in the scene's pixels.
class PlotGeometry {
 public:
  struct Content {
    Plot plot;
    Scale x;
    Scale y;
    QRectF area;
    Theme theme;
    QStringList selected;
    Medium medium;
    bool isMoving = false;              // It is being zoomed or panned.
    QList<qsizetype> selectedPoints{};  // Looked up once, and not for each step of a zoom.
  };

  PlotGeometry() = default;
  explicit PlotGeometry(Content content);

  const Content& content() const { return content_; }
  const QList<qsizetype>& visible() const { return visible_; }
  const QList<qsizetype>& standingOut() const { return standingOut_; }  // Among those.
  const QList<PlotLabel>& labels() const { return labels_.placed; }
  qsizetype missingLabels() const { return labels_.missing; }

  QPointF toPixels(QPointF value) const;
  QRectF toPixels(const PlotBox& box) const;
  QRectF toPixels(const PlotImage& image) const;
  QPolygonF toPixels(const PlotLine& line) const;
  QLineF toPixels(
      const PlotRule& rule) const;  // From the left or the top, and along the edge if it lies beyond.
  double beyond(const PlotRule& rule) const;  // In pixels, which are negative to the left and above.
  QPointF centreOf(qsizetype point) const { return pixels_[point]; }
  double radiusOf(qsizetype point) const;
  QRectF markerBoxOf(qsizetype point) const;
  QList<QLineF> whiskersOf(qsizetype point) const;  // With their caps.
  QFont fontOf(LabelOwner owner) const;

  bool isCrowded() const;
  bool isThronged() const;
  // A throng that moves is drawn thinner and without labels, to keep up.
  bool isDraft() const { return content_.isMoving && isThronged(); }
  // In a throng no thin line can be followed, and they are slow.
  bool draws(const PlotLine& line) const { return line.width > 1 || !isThronged(); }
  bool isDot(qsizetype point) const { return content_.plot.points[point].isQuiet && !isSelected(point); }
  bool isSelected(qsizetype point) const { return content_.selectedPoints.contains(point); }
  bool standsOut(qsizetype point) const { return content_.plot.points[point].prominent || isSelected(point); }

  // The id of the nearest point within reach, or else of the box or the place there.
  QString idAt(QPointF pixel) const;
  std::optional<QPointF> pixelOf(const QString& id) const;
  QPointF valueAt(QPointF pixel) const;

 private:
  Content content_{};
  QList<QPointF> pixels_;
  QList<qsizetype> visible_;
  QList<qsizetype> standingOut_;
  qsizetype dots_ = 0;  // That are visible.
  PlotLabels labels_;
};

}  // namespace packscope
