#include "core/measuring/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <thread>

#include "core/measuring/schedule.h"
#include "core/os/host.h"
#include "core/worker/worker.h"

namespace packscope {
namespace {

class Engine {
 public:
  Engine(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
         const EngineListener& listener, const std::stop_token& stop)
      : store_(store),
        rows_(store.findAll(keys)),
        settings_(settings),
        listener_(listener),
        stop_(stop),
        schedule_(rows_) {}

  void survey() {
    std::vector<size_t> order = surveyOrder(rows_);
    for (const size_t index : order) roughLeft_ += roughSurveyCost(*rows_[index]);
    if (settings_.refineBudget.count() > 0 && lastJobDominates(rows_, order)) {
      surveyedAlone_ = order.back();
      order.pop_back();
    }
    threads_ = std::min<size_t>(settings_.jobs ? settings_.jobs : thisMachine().cores, order.size());
    reportSurvey();
    std::atomic<size_t> next = 0;
    std::vector<std::jthread> pool;
    for (size_t i = 0; i < threads_; ++i) {
      pool.emplace_back([&] {
        if (settings_.politeSurvey) lowerThreadPriority();
        Worker worker;
        for (size_t position = next++; position < order.size() && !stop_.stop_requested(); position = next++)
          surveyRow(worker, order[position], false);
      });
    }
  }

  void refine() {
    Worker worker;
    if (surveyedAlone_) surveyRow(worker, *surveyedAlone_, true);
    const auto start = Clock::now();
    while (!stop_.stop_requested()) {
      const Seconds budgetLeft = settings_.refineBudget - (Clock::now() - start);
      const std::optional<size_t> index = schedule_.next(budgetLeft);
      if (!index) return;
      report(Progress::Phase::Refine, [&] { return std::min(budgetLeft, schedule_.timeWanted()); });
      record(*index, runJob(worker, *rows_[*index], true));
    }
  }

 private:
  Outcome runJob(Worker& worker, const Row& row, bool alone) const {
    if (stop_.stop_requested()) return {Status::Cancelled, "stopped before it was measured"};
    if (countChunks(row.dataset->messages, row.chunkBytes) > mostChunks) {
      return {Status::Unsupported,
              fmt::format("more than the limit of {} chunks; use larger ones or a smaller sample",
                          formatCount(mostChunks))};
    }
    try {
      const Dataset& dataset = *row.dataset;
      const auto isIntact = [&] { return !dataset.isInPlace || stampOf(dataset.source) == dataset.stamp; };
      Outcome outcome =
          isIntact() ? worker.run(nextJobOf(row, alone), dataset, settings_.limits(), stop_) : Outcome();
      if (isIntact()) return outcome;
      // What was verified before the change stands.
      return {isMeasured(row.status) ? Status::Cancelled : Status::Failed,
              "the file shrank or changed during the run"};
    } catch (const std::exception& failure) {
      return {Status::Failed, failure.what()};
    }
  }

  void surveyRow(Worker& worker, size_t index, bool alone) {
    const auto start = Clock::now();
    Outcome outcome = runJob(worker, *rows_[index], alone);
    const std::lock_guard lock(mutex_);
    const Seconds rough = roughSurveyCost(*rows_[index]);
    roughLeft_ -= rough;
    roughSpent_ += rough;
    reallySpent_ += Clock::now() - start;
    record(index, std::move(outcome));
    reportSurvey();
  }

  void record(size_t index, Outcome outcome) {
    rows_[index] = store_.update(
        *rows_[index], [&](Row& row) { row.record(std::move(outcome)); }, stop_);
    if (listener_.onRow && !stop_.stop_requested()) listener_.onRow(*rows_[index]);
  }

  void reportSurvey() {
    report(Progress::Phase::Survey, [&] {
      return roughLeft_ * (reallySpent_ / roughSpent_) / std::max<size_t>(threads_, 1) +
             std::min(settings_.refineBudget, schedule_.timeWanted());
    });
  }

  template <class TimeLeft>
  void report(Progress::Phase phase, TimeLeft timeLeft) {
    if (!listener_.onProgress || stop_.stop_requested()) return;
    const auto count = [&](auto counts) {
      return static_cast<size_t>(std::ranges::count_if(rows_, counts, &Row::status));
    };
    const bool surveying = phase == Progress::Phase::Survey;
    listener_.onProgress({phase, count([&](Status status) {
                            return surveying ? status != Status::Pending : status == Status::Ok;
                          }),
                          surveying ? rows_.size() : count(isMeasured), Clock::now() - start_, timeLeft()});
  }

  ResultStore& store_;
  std::vector<RowPtr> rows_;  // The store's, as of their last job.
  const EngineSettings& settings_;
  const EngineListener& listener_;
  const std::stop_token& stop_;
  RefineSchedule schedule_;
  std::mutex mutex_;
  size_t threads_ = 0;
  std::optional<size_t> surveyedAlone_;
  Clock::time_point start_ = Clock::now();

  // The guesses are corrected by how they have fared so far, starting from a second of trust.
  Seconds roughLeft_{0};
  Seconds roughSpent_{1};
  Seconds reallySpent_{1};
};

}  // namespace

double Progress::fraction() const { return elapsed.count() > 0 ? elapsed / (elapsed + left) : 0; }

void measureInto(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
                 const EngineListener& listener, const std::stop_token& stop) {
  Engine engine(store, keys, settings, listener, stop);
  engine.survey();
  engine.refine();
}

void cancelPending(ResultStore& store, const std::vector<RowKey>& keys) {
  for (const RowKey& key : keys) {
    if (store.find(key)->status == Status::Pending)
      store.put({key, Status::Cancelled, "stopped before it was measured"});
  }
}

std::vector<Row> measure(const std::vector<RowKey>& keys, const EngineSettings& settings,
                         const EngineListener& listener, const std::stop_token& stop) {
  ResultStore store;
  measureInto(store, keys, settings, listener, stop);
  cancelPending(store, keys);
  return store.rowsOf(keys);
}

}  // namespace packscope
