#pragma once

#include <QGraphicsItem>

#include "ui/charts/figure_part.h"
#include "ui/charts/plot_geometry.h"

namespace packscope {

// What surrounds a figure's plots: title, notice, legend and caption.
class FigureFrame : public QGraphicsItem {
 public:
  // Returns the room that is left for the plots. An export has its title and caption, and no
  // legend entry for what is hidden.
  QRectF layOut(const Figure& figure, QSizeF size, const Medium& medium);

  QList<FigurePart> parts() const;
  const LegendEntry* legendEntryAt(QPointF pixel) const;
  QRectF legendBox(const QString& name) const;

  QRectF boundingRect() const override { return {QPointF(), size_}; }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  struct Text : FigurePart {
    QFont font;
    QColor color;
  };
  struct PlacedEntry {
    LegendEntry entry;
    QRectF box;
  };

  double layOutLegend(const QList<LegendEntry>& entries, const QRectF& room);
  void paintEntry(QPainter& painter, const PlacedEntry& placed) const;

  QSizeF size_;
  Theme theme_{};
  QFont legendFont_;
  QList<Text> texts_;
  QList<PlacedEntry> legend_;
};

}  // namespace packscope
