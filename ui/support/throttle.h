#pragma once

#include <QDeadlineTimer>
#include <QTimer>
#include <functional>

#include "ui/support/background.h"

namespace packscope {

// Merges many requests into one call. It waits 40 ms between calls, and longer after a slow one so
// that input always has its turn.
class Throttle : public QObject {
  Q_OBJECT

 public:
  Throttle(QObject* parent, std::function<void()> call);

  void request() { requestAfter({}); }
  void requestAfter(std::chrono::milliseconds delay);
  bool isWaiting() const { return timer_.isActive() || held_; }

  // For a call that goes on beside the GUI thread: the next waits until `present` or `failed` has run.
  template <class Work, class Present>
  void compute(Work work, Present present, OnFailure failed) {
    held_ = true;
    computeInBackground(
        this, std::move(work), [this, present](auto value) { release([&] { present(std::move(value)); }); },
        [this, failed](const QString& message) { release([&] { failed(message); }); });
  }

 private:
  void release(const std::function<void()>& finish);
  void runAndPause(const std::function<void()>& work);

  bool held_ = false;
  bool requestedWhileHeld_ = false;
  std::function<void()> call_;
  QTimer timer_;
  QDeadlineTimer pause_;
};

}  // namespace packscope
