#include "ui/demo/stage_frames.h"

#include <cmath>

namespace packscope {
namespace {

constexpr double leadInSeconds = 0.5;

}  // namespace

StageFrames::StageFrames(Showing showing, QSize size, double pixelRatio)
    : showing_(std::move(showing)),
      transform_(transformFor(size)),
      backdrop_(size * pixelRatio, QImage::Format_RGB32) {
  backdrop_.setDevicePixelRatio(pixelRatio);
  backdrop_.fill(stage::theme.window);
  QPainter painter(&backdrop_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setTransform(transform_);
  stage::paintTitle(painter, showing_.captions);
  const Race* race = showing_.race.get();
  if (!race) {
    stage::paintText(painter, stage::lanesArea, showing_.message, 48, stage::theme.muted, Qt::AlignHCenter);
    return;
  }
  stage::paintBackdrop(painter, *race, showing_.captions);
  if (showing_.isTechnical) stage::paintTechnicalPanel(painter, *race);
  if (!race->work.job) return;
  const QSize pixels =
      (stage::pictureSize(*race) * transform_.m11() * pixelRatio).toSize().expandedTo({1, 1});
  filtered_ = race->work.filtered.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

void StageFrames::paint(QPainter& painter, double seconds) const {
  painter.drawImage(0, 0, backdrop_);
  const Race* race = showing_.race.get();
  if (!race || showing_.isTechnical) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setTransform(transform_);
  stage::paintLanes(painter, *race, std::max(0.0, seconds - leadInSeconds) / race->slowMotion, filtered_);
}

double StageFrames::finishOf(const Race& race) { return leadInSeconds + race.seconds() * race.slowMotion; }

QTransform StageFrames::transformFor(QSize size) {
  const double scale = std::min(size.width() / stage::size.width(), size.height() / stage::size.height());
  return QTransform::fromTranslate(std::round((size.width() - stage::size.width() * scale) / 2),
                                   std::round((size.height() - stage::size.height() * scale) / 2))
      .scale(scale, scale);
}

}  // namespace packscope
