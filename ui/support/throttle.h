#pragma once

#include <QDeadlineTimer>
#include <QTimer>
#include <functional>

#include "ui/support/latest_job.h"

namespace packscope {

// Merges many requests into one call. It waits 16 ms between calls, and longer after a slow one so
// that input always has its turn.
class Throttle : public QObject {
  Q_OBJECT

 public:
  Throttle(QObject* parent, std::function<void()> call);

  void request() { requestAfter({}); }
  // For news that someone is waiting for, which should not sit out the pause after a call that had none.
  void requestNow();
  void requestAfter(std::chrono::milliseconds delay);
  bool isWaiting() const { return timer_.isActive() || held_; }

  // For a call that goes on beside the GUI thread: the next waits until `present` or `failed` has run.
  // `work` may take a stop token.
  template <class Work, class Present>
  void compute(Work work, Present present, OnFailure failed) {
    job_.start(
        [work = std::move(work)](const std::stop_token& stop) {
          if constexpr (std::is_invocable_v<Work>)
            return work();
          else
            return work(stop);
        },
        [this, present](auto value) { release([&] { present(std::move(value)); }); },
        [this, failed](const QString& message) { release([&] { failed(message); }); });
    held_ = true;
  }
  // Forgets the requests, and stops what is being computed.
  void cancel();

 private:
  void release(const std::function<void()>& finish);
  void runAndPause(const std::function<void()>& work);

  LatestJob job_;
  bool held_ = false;
  bool requestedWhileHeld_ = false;
  bool isUrgent_ = false;
  std::function<void()> call_;
  QTimer timer_;
  QDeadlineTimer pause_;
};

}  // namespace packscope
