#include "ui/demo/stage_view.h"

#include <QMouseEvent>

namespace packscope {
namespace {

constexpr double leadInSeconds = 0.5;
constexpr double holdSeconds = 4;
constexpr int frameMilliseconds = 16;

}  // namespace

StageView::StageView() { setAttribute(Qt::WA_OpaquePaintEvent); }

void StageView::play(std::shared_ptr<const Race> race, stage::Captions captions) {
  race_ = std::move(race);
  clock_.start();
  setAccessibleDescription(race_->headline());
  setCaptions(std::move(captions));
}

void StageView::setCaptions(stage::Captions captions) {
  captions_ = std::move(captions);
  redrawAll();
}

void StageView::setTechnical(bool shown) {
  technical_ = shown;
  redrawAll();
}

void StageView::setBlank(bool blank) {
  blank_ = blank;
  update();
}

void StageView::redrawAll() {
  backdrop_ = {};
  update();
}

QTransform StageView::transform() const {
  const double scale = std::min(width() / stage::size.width(), height() / stage::size.height());
  return {scale,
          0,
          0,
          scale,
          std::round((width() - stage::size.width() * scale) / 2),
          std::round((height() - stage::size.height() * scale) / 2)};
}

double StageView::simulatedTime() const {
  return std::max(0.0, static_cast<double>(clock_.elapsed()) / 1000 - leadInSeconds) / race_->slowMotion;
}

// Text and scaled pictures are the slow part of a frame, so they are drawn once for each race.
void StageView::prepareBackdrop() {
  backdrop_ = QPixmap(size() * devicePixelRatio());
  backdrop_.setDevicePixelRatio(devicePixelRatio());
  backdrop_.fill(Theme::dark().window);
  QPainter painter(&backdrop_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setTransform(transform());
  if (!race_)
    return stage::paintText(painter, {{}, stage::size}, "Compressing the data…", 48, Theme::dark().muted,
                            Qt::AlignHCenter);
  stage::paintBackdrop(painter, *race_, captions_);
  if (technical_) stage::paintTechnicalPanel(painter, *race_);
  if (!race_->work.job) return;
  const QSize pixels =
      (stage::pictureSize(*race_) * transform().m11() * devicePixelRatio()).toSize().expandedTo({1, 1});
  original_ = race_->work.original.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  filtered_ = race_->work.filtered.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  QPainter(&original_).fillRect(original_.rect(), QColor(0, 0, 0, 205));
}

void StageView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (blank_) return painter.fillRect(rect(), Qt::black);
  if (backdrop_.size() != size() * devicePixelRatio()) prepareBackdrop();
  painter.drawPixmap(0, 0, backdrop_);
  if (!race_ || technical_) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setTransform(transform());
  stage::paintLanes(painter, *race_, paintedTime_ = simulatedTime(), original_, filtered_);
}

void StageView::timerEvent(QTimerEvent* /*event*/) {
  if (!race_) return;
  if (paintedTime_ <= race_->seconds() && !technical_)
    update(transform().mapRect(stage::lanesArea).toAlignedRect());
  if ((simulatedTime() - race_->seconds()) * race_->slowMotion > holdSeconds) emit over();
}

void StageView::mousePressEvent(QMouseEvent* event) {
  emit pressed(transform().inverted().map(event->position()), false);
}

void StageView::mouseMoveEvent(QMouseEvent* event) {
  emit pressed(transform().inverted().map(event->position()), true);
}

void StageView::showEvent(QShowEvent* /*event*/) { frames_.start(frameMilliseconds, Qt::PreciseTimer, this); }

void StageView::hideEvent(QHideEvent* /*event*/) { frames_.stop(); }

}  // namespace packscope
