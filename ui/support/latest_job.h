#pragma once

#include <QCoreApplication>
#include <stop_token>

#include "ui/support/background.h"

namespace packscope {

// Work beside the GUI thread of which only the latest counts. Starting a job, cancelling or going away stops
// the one before, and nothing more is heard of it.
class LatestJob {
 public:
  LatestJob() = default;
  LatestJob(LatestJob&&) = default;
  LatestJob& operator=(LatestJob&& other) noexcept {
    std::swap(running_, other.running_);
    return *this;
  }
  ~LatestJob() { cancel(); }

  // As computeInBackground, but `work` is given a stop token.
  template <class Work, class Done>
  void start(Work work, Done done, OnFailure failed) {
    cancel();
    running_ = std::make_shared<Running>(std::in_place);
    const auto unlessCancelled = [running = running_](auto then) {
      return [=](auto outcome) {
        if (std::exchange(*running, std::nullopt)) then(std::move(outcome));
      };
    };
    computeInBackground(
        qApp, [work = std::move(work), stop = (*running_)->get_token()] { return work(stop); },
        unlessCancelled(std::move(done)), unlessCancelled(std::move(failed)));
  }

  void cancel() {
    if (isRunning()) std::exchange(*running_, std::nullopt)->request_stop();
  }
  bool isRunning() const { return running_ && running_->has_value(); }

 private:
  using Running = std::optional<std::stop_source>;  // Until it has ended or is cancelled.
  std::shared_ptr<Running> running_;
};

}  // namespace packscope
