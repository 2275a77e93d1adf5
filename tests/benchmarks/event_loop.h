#pragma once

#include <QCoreApplication>
#include <QEvent>
#include <QTimer>
#include <functional>
#include <utility>

#include "core/base/units.h"

namespace packscope::test {

inline double millisecondsSince(Clock::time_point start) {
  return Seconds(Clock::now() - start).count() * 1000;
}

// The longest that the event loop went without a turn.
class StallMeter {
 public:
  StallMeter() {
    timer_.setTimerType(Qt::PreciseTimer);
    timer_.callOnTimeout(
        [this] { longestMs = std::max(longestMs, millisecondsSince(std::exchange(last_, Clock::now()))); });
    timer_.start(2);
  }

  double longestMs = 0;

 private:
  QTimer timer_;
  Clock::time_point last_ = Clock::now();
};

inline void runEventsUntil(const std::function<bool()>& condition) {
  while (!condition()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

inline void runEventsFor(Seconds time) {
  QEventLoop loop;
  QTimer::singleShot(std::chrono::ceil<std::chrono::milliseconds>(time), Qt::PreciseTimer, &loop,
                     &QEventLoop::quit);
  loop.exec();
}

class FrameCounter : public QObject {
 public:
  int count = 0;

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Paint) ++count;
    return false;
  }
};

}  // namespace packscope::test
