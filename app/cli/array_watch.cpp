#include "app/cli/array_watch.h"

#include <fmt/ranges.h>

#include <thread>

#include "app/arguments.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/deadline.h"

namespace packscope {

bool ArrayWatch::awaitEarlier() {
  const std::optional<std::string> clusters = folder_.clustersOfArray();
  if (!clusters) return true;
  const Slurm::Queue queue = Slurm::queueOf(folder_.script(), {*clusters});
  if (!queue.jobs.empty())
    printNote(fmt::format("Job {} of an earlier call is still in the queue; waiting for it.",
                          fmt::join(queue.jobs, ", ")));
  return await(queue);
}

bool ArrayWatch::await(Slurm::Queue queue) {
  queue_ = std::move(queue);
  try {
    follow();
    bar_.clear();
    if (!queue_.jobs.empty()) cancel();
  } catch (const Error& failure) {
    bar_.clear();
    printError(fmt::format("{}. Job {} may still be running; the same command waits for it", failure.what(),
                           fmt::join(queue_.jobs, ", ")));
  }
  folder_.update();
  if (queue_.jobs.empty()) folder_.setClustersOfArray(std::nullopt);
  return queue_.jobs.empty();
}

void ArrayWatch::ask() { queue_ = Slurm::queueOf(folder_.script(), queue_); }

// All users share the controller, so it is asked ever less often. The files tell sooner when all is done.
void ArrayWatch::follow() {
  constexpr Seconds shortestPause{1};
  constexpr Seconds longestPause{60};
  constexpr int mostFailuresInARow = 12;
  size_t allFinished = folder_.progress().shardsFinished + queue_.waiting + queue_.running;
  Seconds pause = shortestPause;
  Seconds reading{0};
  int failures = 0;
  for (auto asked = Clock::now(); !queue_.jobs.empty() && !stop_.stop_requested();) {
    sleepUnlessStopped(std::max(std::clamp(pause / 4, Seconds(0.25), Seconds(5)), 10 * reading), stop_);
    const auto start = Clock::now();
    folder_.update();
    reading = Clock::now() - start;
    if (folder_.progress().shardsFinished >= allFinished) {
      allFinished = SIZE_MAX;
      pause = shortestPause;
    }
    if (Clock::now() - asked >= pause && !stop_.stop_requested()) {
      try {
        ask();
        failures = 0;
      } catch (const Error& failure) {
        if (++failures == mostFailuresInARow) throw;
        bar_.clear();
        if (failures == 1) printError(fmt::format("{}; trying again", failure.what()));
      }
      asked = Clock::now();
      pause = std::min(pause * 1.3, longestPause);
    }
    if (!queue_.jobs.empty()) show();
  }
}

void ArrayWatch::cancel() {
  Slurm::cancel(queue_);
  printNote(fmt::format("Cancelled job {}; waiting for its shards to save what they have.",
                        fmt::join(queue_.jobs, ", ")));
  // Slurm kills a task that takes over 30 s to end.
  for (Seconds pause{0.25}; !queue_.jobs.empty() && pause < Seconds(15); pause *= 1.5) {
    std::this_thread::sleep_for(pause);
    ask();
  }
}

void ArrayWatch::show() {
  const JobFolder::Progress done = folder_.progress();
  const std::string text = fmt::format(
      "{} · {} running, {} waiting{}", done.text, counted(queue_.running, "shard", "shards"),
      formatCount(queue_.waiting), queue_.reason.empty() ? "" : " (" + printable(queue_.reason) + ')');
  bar_.show(done.fraction, text);
  const Seconds elapsed = Clock::now() - start_;
  if (standardErrorIsTerminal() || elapsed < nextLine_ || text == printed_) return;
  printNote(printed_ = text);
  nextLine_ = elapsed + std::clamp(elapsed / 4, Seconds(2), Seconds(300));
}

}  // namespace packscope
