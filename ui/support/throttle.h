#pragma once

#include <QDeadlineTimer>
#include <QTimer>
#include <functional>

namespace packscope {

// Merges many requests into one call. It waits 40 ms between calls, and longer after a slow one so
// that input always has its turn.
class Throttle : public QObject {
  Q_OBJECT

 public:
  Throttle(QObject* parent, std::function<void()> call);

  void request();
  void callNow();
  bool isWaiting() const { return timer_.isActive(); }

 private:
  std::function<void()> call_;
  QTimer timer_;
  QDeadlineTimer pause_;
};

}  // namespace packscope
