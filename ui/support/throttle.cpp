#include "ui/support/throttle.h"

#include <QElapsedTimer>

namespace packscope {

Throttle::Throttle(QObject* parent, std::function<void()> call) : QObject(parent), call_(std::move(call)) {
  timer_.setSingleShot(true);
  timer_.callOnTimeout(this, &Throttle::callNow);
}

void Throttle::request() {
  if (!isWaiting()) timer_.start(static_cast<int>(pause_.remainingTime()));
}

void Throttle::callNow() {
  timer_.stop();
  QElapsedTimer cost;
  cost.start();
  call_();
  pause_.setRemainingTime(std::max<qint64>(40, 4 * cost.elapsed()));
}

}  // namespace packscope
