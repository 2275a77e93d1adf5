#pragma once

#include "ui/charts/figure.h"
#include "ui/charts/label_layout.h"
#include "ui/charts/scale.h"

namespace packscope {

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
    bool isMoving = false;  // It is being zoomed or panned.
  };
  struct Label : LabelLayout::Place {
    qsizetype point;
  };
  struct Rule {
    QLineF line;  // Null if it lies outside.
    QString text;
    QRectF box;
    bool isUpright = false;  // Its text runs upwards.
  };

  PlotGeometry() = default;
  explicit PlotGeometry(Content content);

  const Content& content() const { return content_; }
  const QList<qsizetype>& visible() const { return visible_; }
  const QList<Label>& labels() const { return labels_; }
  const QList<Rule>& rules() const { return rules_; }
  // Of prominent points, for which no place was left.
  qsizetype missingLabels() const { return missingLabels_; }

  QPointF toPixels(QPointF value) const;
  QRectF toPixels(const PlotBox& box) const;
  QRectF toPixels(const PlotImage& image) const;
  QPointF centreOf(qsizetype point) const { return pixels_[point]; }
  double radiusOf(qsizetype point) const;
  QRectF markerBoxOf(qsizetype point) const;
  QList<QLineF> whiskersOf(qsizetype point) const;  // With their caps.
  QFont fontOf(qsizetype point) const;
  QFont ruleFont() const { return content_.medium.font(11, QFont::Medium); }

  bool isCrowded() const;
  bool isThronged() const;
  // A throng that moves is drawn thinner and without labels, to keep up.
  bool isDraft() const { return content_.isMoving && isThronged(); }
  bool isSelected(qsizetype point) const;
  bool standsOut(qsizetype point) const { return content_.plot.points[point].prominent || isSelected(point); }

  // The id of the nearest point within reach, or else of the box or the place there.
  QString idAt(QPointF pixel) const;
  std::optional<QPointF> pixelOf(const QString& id) const;

 private:
  QPointF valueAt(QPointF pixel) const;
  LabelLayout layoutAroundMarks() const;
  void placeRules(LabelLayout& layout);
  QList<qsizetype> placeInOrder(const QList<qsizetype>& order, LabelLayout layout);
  void placeLabels();

  Content content_{};
  QList<QPointF> pixels_;
  QList<qsizetype> visible_;
  QList<Rule> rules_;
  QList<Label> labels_;
  qsizetype missingLabels_ = 0;
};

}  // namespace packscope
