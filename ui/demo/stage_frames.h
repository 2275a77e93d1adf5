#pragma once

#include "ui/demo/lane_painter.h"
#include "ui/demo/stage_painter.h"

namespace packscope {

// What is on the stage: a race or, without one, a message.
struct Showing {
  stage::Captions captions{};
  std::shared_ptr<const Race> race{};
  QString message{};
  bool hasControls = false;
  bool isTechnical = false;
};

// The frames of a showing at one size, for the screen or a video. Any thread may use it.
class StageFrames {
 public:
  StageFrames(Showing showing, QSize size, double pixelRatio = 1);

  // These seconds are the viewer's, from the start.
  void paint(QPainter& painter, double seconds) const;
  static QTransform transformFor(QSize size);

 private:
  Showing showing_;
  QTransform transform_;
  QImage backdrop_;  // Text is the slow part of a frame, so what stands still is drawn once.
  std::vector<stage::LanePainter> lanes_;
};

}  // namespace packscope
