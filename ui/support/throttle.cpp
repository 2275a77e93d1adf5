#include "ui/support/throttle.h"

#include <QElapsedTimer>
#include <utility>

namespace packscope {

Throttle::Throttle(QObject* parent, std::function<void()> call) : QObject(parent), call_(std::move(call)) {
  timer_.setSingleShot(true);
  timer_.callOnTimeout(this, [this] { runAndPause(call_); });
}

void Throttle::requestAfter(std::chrono::milliseconds delay) {
  requestedWhileHeld_ = held_;
  if (!isWaiting()) timer_.start(std::max(delay, std::chrono::milliseconds(pause_.remainingTime())));
}

void Throttle::requestNow() {
  pause_ = {};
  timer_.stop();
  isUrgent_ = held_;
  request();
}

void Throttle::cancel() {
  job_.cancel();
  timer_.stop();
  held_ = requestedWhileHeld_ = false;
}

void Throttle::release(const std::function<void()>& finish) {
  runAndPause(finish);
  held_ = false;
  if (requestedWhileHeld_) std::exchange(isUrgent_, false) ? requestNow() : request();
}

void Throttle::runAndPause(const std::function<void()>& work) {
  QElapsedTimer cost;
  cost.start();
  work();
  pause_.setRemainingTime(std::max<qint64>(16, 4 * cost.elapsed()));
}

}  // namespace packscope
