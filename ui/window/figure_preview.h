#pragma once

#include <QLabel>

#include "ui/charts/figure_part.h"

class QLineEdit;

namespace packscope {

// A picture of a figure, whose parts can be pointed at, dragged and typed over, or reached with the keys.
class FigurePreview : public QLabel {
  Q_OBJECT

 public:
  FigurePreview();

  // `scale` is the widget's pixels for each of the parts'.
  void setFigure(const QImage& image, QList<FigurePart> parts, double scale);
  const QList<FigurePart>& parts() const { return parts_; }
  QRectF boxOf(const FigurePart& part) const;

  // Opens a field over `part`. `then` gets its text, unless that is unchanged or the user backs out.
  void askForText(const FigurePart& part, const QString& text, std::function<void(const QString&)> then);

 signals:
  void chosen(const packscope::FigurePart& part, QPoint globalPosition);
  void moved(const packscope::FigurePart& part, QPointF offset);  // As in Plot::movedLabels.

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void pointAt(QPointF position);
  void step(int by);
  void moveCurrent(QPointF pixels);
  void closeField(bool takesText);

  QList<FigurePart> parts_;
  double scale_ = 1;
  std::optional<FigurePart> current_;
  std::optional<QPointF> pressed_;
  std::optional<QPointF> dragged_;  // How far.
  QLineEdit* field_;
  std::function<void(const QString&)> takeText_;
};

}  // namespace packscope
