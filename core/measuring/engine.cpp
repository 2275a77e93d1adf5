#include "core/measuring/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <thread>

#include "core/measuring/exclusive_timing.h"
#include "core/measuring/row_source.h"
#include "core/measuring/schedule.h"
#include "core/os/host.h"
#include "core/os/scheduling.h"
#include "core/worker/worker.h"
#include "core/worker/yardstick.h"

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
        schedule_(rows_, settings.refineBudget, settings.baseline) {}

  void survey() {
    std::vector<size_t> order = surveyOrder(rows_);
    for (const size_t index : order) roughLeft_ += roughSurveyCost(*rows_[index]);
    // Beside other jobs, several contexts would only take each other's cores.
    const auto takesSeveralCores = [this](size_t index) { return rows_[index]->contexts > 1; };
    std::ranges::copy_if(order, std::back_inserter(surveyedAlone_), takesSeveralCores);
    std::erase_if(order, takesSeveralCores);
    if (settings_.refineBudget.count() > 0 && lastJobDominates(rows_, order)) {
      surveyedAlone_.push_back(order.back());
      order.pop_back();
    }
    threads_ = std::min<size_t>(settings_.jobs ? settings_.jobs : thisMachine().cores, order.size());
    if (order.empty()) return;
    reportSurvey();
    TimingLock lock;
    lock.startSurvey(Clock::now() + std::chrono::seconds(1), stop_);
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
    for (const size_t index : surveyedAlone_) surveyRow(worker, index, true);
    const auto start = Clock::now() - exclusive_.waited();
    for (size_t round = 0; !stop_.stop_requested();) {
      const auto turn = schedule_.next(Clock::now() - start - exclusive_.waited());
      if (!turn) return;
      if (std::exchange(round, turn->round) != turn->round) worker.renew();
      report(Progress::Phase::Refine, [&] { return schedule_.timeWanted(); });
      takeSamples(worker, *turn);
    }
  }

 private:
  void takeSamples(Worker& worker, const RefineSchedule::Turn& turn) {
    Outcome own;
    Outcome other;
    // Neither of a pair always goes first.
    const bool baselineLeads = turn.round % 2 == 0;
    const bool wasAlone = exclusive_.run([&] {
      if (turn.baseline && baselineLeads) other = runJob(worker, *rows_[*turn.baseline], true);
      own = runJob(worker, *rows_[turn.row], true);
      if (turn.baseline && !baselineLeads) other = runJob(worker, *rows_[*turn.baseline], true);
    });
    own.pace.isBesidePackscope = other.pace.isBesidePackscope = !wasAlone;
    if (turn.baseline && own.status == Status::Ok && other.status == Status::Ok)
      store_.update(
          *rows_[turn.row], [&](Row& row) { row.recordPair(own, rows_[*turn.baseline]->spec, other); },
          stop_);
    record(turn.row, std::move(own));
    if (turn.baseline && (other.status != Status::Ok || rows_[*turn.baseline]->samples.taken() < mostSamples))
      record(*turn.baseline, std::move(other));
  }

  Outcome runJob(Worker& worker, const Row& row, bool alone) const {
    if (stop_.stop_requested()) return {Status::Cancelled, "stopped before it was measured"};
    if (row.spec.codec->module.empty())
      return {Status::Unsupported, fmt::format("only another machine has {}", row.spec.codec->name)};
    if (const uint64_t most = row.dataset->hasFewMessages() ? mostChunks : mostMessages;
        countChunks(row.dataset->messages, row.chunkBytes) > most) {
      return {Status::Unsupported,
              fmt::format("more than the limit of {} chunks; use larger ones or a smaller sample",
                          formatCount(most))};
    }
    try {
      const Dataset& dataset = *row.dataset;
      const auto isIntact = [&] { return !dataset.isInPlace || stampOf(dataset.source) == dataset.stamp; };
      Job job = nextJobOf(row, alone);
      if (alone && !job.isSurvey) job.calm = learnCalmPace();  // A first point does not wait for calm.
      Outcome outcome =
          isIntact() ? worker.run(std::move(job), dataset, settings_.limits(), stop_) : Outcome();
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
    Outcome outcome;
    const auto run = [&] { outcome = runJob(worker, *rows_[index], alone); };
    if (!alone) {
      run();
    } else if (!exclusive_.run(run)) {
      outcome.timedAlone = false;
    }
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
             schedule_.timeWanted();
    });
  }

  template <class TimeLeft>
  void report(Progress::Phase phase, TimeLeft timeLeft) {
    if (!listener_.onProgress || stop_.stop_requested()) return;
    // It goes over all rows, so it takes at most a small share of the time however many there are.
    const auto start = Clock::now();
    if (std::exchange(reportedPhase_, phase) == phase && start < nextReport_) return;
    const auto count = [&](auto counts) {
      return static_cast<size_t>(std::ranges::count_if(rows_, counts, &Row::status));
    };
    const bool surveying = phase == Progress::Phase::Survey;
    listener_.onProgress({phase, count([&](Status status) {
                            return surveying ? status != Status::Pending : status == Status::Ok;
                          }),
                          surveying ? rows_.size() : count(isMeasured), Clock::now() - start_, timeLeft()});
    nextReport_ = start + 50 * (Clock::now() - start);
  }

  ResultStore& store_;
  std::vector<RowPtr> rows_;  // The store's, as of their last job.
  const EngineSettings& settings_;
  const EngineListener& listener_;
  const std::stop_token& stop_;
  RefineSchedule schedule_;
  ExclusiveTiming exclusive_{settings_.refineBudget, stop_, [this] {
                               report(Progress::Phase::Wait, [this] { return schedule_.timeWanted(); });
                             }};
  std::optional<Progress::Phase> reportedPhase_;
  Clock::time_point nextReport_;
  std::mutex mutex_;
  size_t threads_ = 0;
  std::vector<size_t> surveyedAlone_;
  Clock::time_point start_ = Clock::now();

  // The guesses are corrected by how they have fared so far, with a one-second prior.
  Seconds roughLeft_{0};
  Seconds roughSpent_{1};
  Seconds reallySpent_{1};
};

}  // namespace

double Progress::fraction() const { return elapsed.count() > 0 ? elapsed / (elapsed + left) : 0; }

void measureHere(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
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
