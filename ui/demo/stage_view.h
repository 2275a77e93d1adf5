#pragma once

#include <QBasicTimer>
#include <QElapsedTimer>
#include <QWidget>
#include <optional>

#include "ui/demo/stage_frames.h"

namespace packscope {

// Plays a race at any size, and reports clicks in the stage's terms.
class StageView : public QWidget {
  Q_OBJECT

 public:
  StageView();

  void play(std::shared_ptr<const Race> race, stage::Captions captions);
  void tell(const QString& message, stage::Captions captions);
  void setCaptions(stage::Captions captions);
  const Showing& showing() const { return showing_; }
  const std::shared_ptr<const Race>& race() const { return showing_.race; }
  void setControls(bool shown);
  void setTechnical(bool shown);
  void setBlank(bool blank);
  bool isBlank() const { return blank_; }
  QPointF fromStage(QPointF point) const { return StageFrames::transformFor(size()).map(point); }

 signals:
  // The race has ended and its result has stood for a while.
  void over();
  void pressed(QPointF onStage, bool dragged);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void timerEvent(QTimerEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  double elapsedSeconds() const { return static_cast<double>(clock_.elapsed()) / 1000; }
  void redrawAll();

  Showing showing_;
  std::optional<StageFrames> frames_;
  bool blank_ = false;
  double paintedSeconds_ = 0;
  QElapsedTimer clock_;
  QBasicTimer ticks_;
};

}  // namespace packscope
