#pragma once

#include <QBasicTimer>
#include <QElapsedTimer>
#include <QWidget>

#include "ui/demo/stage_painter.h"

namespace packscope {

// Plays a race at any size, and reports clicks in the stage's terms.
class StageView : public QWidget {
  Q_OBJECT

 public:
  StageView();

  void play(std::shared_ptr<const Race> race, stage::Captions captions);
  void setCaptions(stage::Captions captions);
  const std::shared_ptr<const Race>& race() const { return race_; }

  bool showsTechnical() const { return technical_; }
  void setTechnical(bool shown);
  void setBlank(bool blank);
  bool isBlank() const { return blank_; }

  QPointF fromStage(QPointF point) const { return transform().map(point); }

 signals:
  // The race has ended and its result has stood for a while.
  void over();
  void pressed(QPointF onStage, bool dragged);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void timerEvent(QTimerEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  QTransform transform() const;
  double simulatedTime() const;
  void redrawAll();
  void prepareBackdrop();

  std::shared_ptr<const Race> race_;
  stage::Captions captions_;
  bool technical_ = false;
  bool blank_ = false;
  double paintedTime_ = 0;
  QElapsedTimer clock_;
  QBasicTimer frames_;
  QPixmap backdrop_;
  QImage original_;
  QImage filtered_;
};

}  // namespace packscope
