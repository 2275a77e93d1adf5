#include "ui/demo/stage_frames.h"

#include <cmath>

namespace packscope {

StageFrames::StageFrames(Showing showing, QSize size, double pixelRatio)
    : showing_(std::move(showing)),
      transform_(transformFor(size)),
      backdrop_(size * pixelRatio, QImage::Format_RGB32) {
  backdrop_.setDevicePixelRatio(pixelRatio);
  backdrop_.fill(stage::theme.window);
  QPainter painter(&backdrop_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setTransform(transform_);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  stage::paintTitle(painter, showing_.captions);
  const Race* race = showing_.race.get();
  const QRectF area = stage::lanesArea(showing_.hasControls);
  if (!race) {
    stage::paintText(painter, area, showing_.message, 48, stage::theme.muted, Qt::AlignHCenter);
    return;
  }
  stage::paintHeadlineAndNotes(painter, *race, showing_.captions);
  if (showing_.hasControls) stage::paintControls(painter, *race, showing_.captions);
  if (showing_.isTechnical) {
    stage::paintTechnicalPanel(painter, *race, area);
    return;
  }
  constexpr double gap = 14;
  QRectF card(area.topLeft(), QSizeF(area.width(), (area.height() - gap) / 2));
  for (size_t lane = 0; lane < race->journeys.size(); ++lane) {
    lanes_.emplace_back(*race, lane, card, transform_.m11() * pixelRatio).paintBackdrop(painter);
    card.translate(0, card.height() + gap);
  }
}

void StageFrames::paint(QPainter& painter, double seconds) const {
  painter.drawImage(0, 0, backdrop_);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.setTransform(transform_);
  for (const stage::LanePainter& lane : lanes_) lane.paint(painter, seconds);
}

QTransform StageFrames::transformFor(QSize size) {
  const double scale = std::min(size.width() / stage::size.width(), size.height() / stage::size.height());
  return QTransform::fromTranslate(std::round((size.width() - stage::size.width() * scale) / 2),
                                   std::round((size.height() - stage::size.height() * scale) / 2))
      .scale(scale, scale);
}

}  // namespace packscope
