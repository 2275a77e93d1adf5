#include "ui/demo/stage_view.h"

#include <QMouseEvent>

namespace packscope {
namespace {

constexpr double holdSeconds = 3;
constexpr int frameMilliseconds = 16;

}  // namespace

StageView::StageView() {
  setAttribute(Qt::WA_OpaquePaintEvent);
  clock_.start();
}

void StageView::play(std::shared_ptr<const Race> race, stage::Captions captions) {
  showing_.race = std::move(race);
  clock_.start();
  setAccessibleDescription(showing_.race->headline());
  setCaptions(std::move(captions));
}

void StageView::tell(const QString& message, stage::Captions captions) {
  showing_.race.reset();
  showing_.message = message;
  setAccessibleDescription(message);
  setCaptions(std::move(captions));
}

void StageView::setCaptions(stage::Captions captions) {
  showing_.captions = std::move(captions);
  redrawAll();
}

void StageView::setControls(bool shown) {
  showing_.hasControls = shown;
  redrawAll();
}

void StageView::setTechnical(bool shown) {
  showing_.isTechnical = shown;
  redrawAll();
}

void StageView::setBlank(bool blank) {
  blank_ = blank;
  update();
}

void StageView::redrawAll() {
  frames_.reset();
  update();
}

void StageView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (blank_) return painter.fillRect(rect(), Qt::black);
  if (!frames_) frames_.emplace(showing_, size(), devicePixelRatio());
  frames_->paint(painter, paintedSeconds_ = elapsedSeconds());
}

void StageView::resizeEvent(QResizeEvent* /*event*/) { frames_.reset(); }

void StageView::timerEvent(QTimerEvent* /*event*/) {
  if (!race()) return;
  const double finish = stage::Way(*race()).finish();
  if (paintedSeconds_ <= finish && !showing_.isTechnical)
    update(StageFrames::transformFor(size()).mapRect(stage::lanesArea(showing_.hasControls)).toAlignedRect());
  if (elapsedSeconds() > finish + holdSeconds) emit over();
}

void StageView::mousePressEvent(QMouseEvent* event) {
  emit pressed(StageFrames::transformFor(size()).inverted().map(event->position()), false);
}

void StageView::mouseMoveEvent(QMouseEvent* event) {
  emit pressed(StageFrames::transformFor(size()).inverted().map(event->position()), true);
}

void StageView::showEvent(QShowEvent* /*event*/) { ticks_.start(frameMilliseconds, Qt::PreciseTimer, this); }

void StageView::hideEvent(QHideEvent* /*event*/) { ticks_.stop(); }

}  // namespace packscope
