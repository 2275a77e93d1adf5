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
  bool isWaiting() const { return timer_.isActive() || held_; }

  // For a call that goes on in the background: no other starts until `finish` has ended it.
  void hold() { held_ = true; }
  void release(const std::function<void()>& finish);

 private:
  void runAndPause(const std::function<void()>& work);

  bool held_ = false;
  bool requestedWhileHeld_ = false;
  std::function<void()> call_;
  QTimer timer_;
  QDeadlineTimer pause_;
};

}  // namespace packscope
