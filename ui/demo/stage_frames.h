#pragma once

#include "ui/demo/stage_painter.h"

namespace packscope {

// What is on the stage: a race or, without one, a message.
struct Showing {
  stage::Captions captions{};
  std::shared_ptr<const Race> race{};
  QString message{};
  bool isTechnical = false;
};

// The frames of a showing at one size, for the screen or a video. Any thread may use it.
class StageFrames {
 public:
  StageFrames(Showing showing, QSize size, double pixelRatio = 1);

  // These seconds are the viewer's, from the start.
  void paint(QPainter& painter, double seconds) const;
  static double finishOf(const Race& race);
  static QTransform transformFor(QSize size);

 private:
  Showing showing_;
  QTransform transform_;
  // Text and scaled pictures are the slow part of a frame, so they are drawn once.
  QImage backdrop_;
  QImage filtered_;
};

}  // namespace packscope
