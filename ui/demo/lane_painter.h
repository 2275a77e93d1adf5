#pragma once

#include <QPainter>

#include "ui/demo/way.h"

namespace packscope::stage {

// One lane of a race on its card: its name and progress, over the way from the client to the GPU.
class LanePainter {
 public:
  // `pixelsPerUnit` is the scale at which it will be painted.
  LanePainter(const Race& race, size_t lane, const QRectF& card, double pixelsPerUnit);

  void paintBackdrop(QPainter& painter) const;
  // What moves, at these seconds of the viewer's. It stays inside the card.
  void paint(QPainter& painter, double seconds) const;

 private:
  QRectF onStage(const QRectF& onWay) const;
  QRectF pictureBox(bool atGpu) const;
  QRectF bar() const;
  void paintEnds(QPainter& painter) const;
  void paintStations(QPainter& painter) const;
  void paintBottleneck(QPainter& painter) const;
  void paintTile(QPainter& painter, const Way::Tile& tile) const;
  void paintProgress(QPainter& painter, double done, double seconds) const;

  const Race& race_;
  size_t lane_;
  Way way_;
  QRectF card_;
  QRectF heading_;
  QRectF body_;
  std::array<QImage, 2> pictures_;  // Of what goes up and of what returns, at the size of their boxes.
};

}  // namespace packscope::stage
