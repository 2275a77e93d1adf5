#include "core/measuring/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <thread>

#include "core/measuring/estimator.h"
#include "core/measuring/exclusive_timing.h"
#include "core/measuring/first_pass.h"
#include "core/measuring/row_source.h"
#include "core/measuring/schedule.h"
#include "core/os/deadline.h"
#include "core/os/host.h"
#include "core/os/scheduling.h"
#include "core/worker/worker.h"
#include "core/worker/yardstick.h"

namespace packscope {
namespace {

std::optional<Outcome> refusalOf(const RowKey& row) {
  if (row.spec.codec->module.empty())
    return Outcome{Status::Unsupported, fmt::format("only another machine has {}", row.spec.codec->name)};
  if (const uint64_t most = row.dataset->hasFewMessages() ? mostChunks : mostMessages;
      countChunks(row.dataset->messages, row.chunkBytes) > most) {
    return Outcome{Status::Unsupported,
                   fmt::format("more than the limit of {} chunks; use larger ones or a smaller sample",
                               formatCount(most))};
  }
  return std::nullopt;
}

class Engine {
 public:
  Engine(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
         const EngineListener& listener, const std::stop_token& stop)
      : store_(store), rows_(store.findAll(keys)), settings_(settings), listener_(listener), stop_(stop) {}

  void run() {
    // Beside other jobs, several contexts would only take each other's cores.
    std::array<std::vector<size_t>, 2> indices;
    for (size_t i = 0; i < rows_.size(); ++i) indices[rows_[i]->contexts > 1].push_back(i);
    if (const auto slowest = dominatingRowOf(indices[0]); slowest != indices[0].end()) {
      indices[1].push_back(*slowest);
      indices[0].erase(slowest);
    }
    workers_ = std::min<size_t>(settings_.jobs ? settings_.jobs : thisMachine().cores, indices[0].size());
    together_.emplace(rows_, indices[0], settings_, workers_);
    alone_.emplace(rows_, indices[1], settings_, 1);
    // Someone who watches gets steady speeds for the quick rows, without waiting for the slowest sizes.
    if (settings_.estimates == EngineSettings::Estimates::First && !settings_.within) {
      passThroughData(Seconds(2));
      if (together_->timeWanted() > Seconds(10) && together_->hasWorkLeft())
        takeTimes(settings_.refineBudget / 6);
    }
    passThroughData(Seconds(HUGE_VAL));
    takeTimes(settings_.refineBudget);
  }

 private:
  // A row that outweighs all the others loses little by waiting until it is alone, and its pass counts as a
  // sample.
  std::vector<size_t>::iterator dominatingRowOf(std::vector<size_t>& indices) const {
    if (settings_.refineBudget.count() == 0 || settings_.estimates >= EngineSettings::Estimates::First)
      return indices.end();
    const auto costOf = [this](size_t i) {
      return rows_[i]->status == Status::Pending ? roughSurveyCost(*rows_[i]) : Seconds(0);
    };
    Seconds all{0};
    for (const size_t index : indices) all += costOf(index);
    const auto slowest = std::ranges::max_element(indices, {}, costOf);
    return slowest != indices.end() && costOf(*slowest) > all / 2 && costOf(*slowest) < all ? slowest
                                                                                            : indices.end();
  }

  void passThroughData(Seconds longestStep) {
    if (together_->hasWorkLeft()) {
      reportFirstPass();
      TimingLock lock;
      lock.startSurvey(Clock::now() + std::chrono::seconds(1), deadline_.token());
      std::vector<std::jthread> pool;
      for (size_t i = 0; i < workers_; ++i) {
        pool.emplace_back([&] {
          if (settings_.politeSurvey) lowerThreadPriority();
          takeSteps(*together_, longestStep, false);
        });
      }
    }
    takeSteps(*alone_, longestStep, true);
  }

  void takeTimes(Seconds budget) {
    Worker worker;
    RefineSchedule schedule(rows_, std::min(budget, deadline_.left()), settings_.baseline,
                            settings_.within.has_value());
    const auto start = Clock::now() - exclusive_.waited();
    for (size_t round = 0; !deadline_.hasPassed();) {
      const auto turn = schedule.next(Clock::now() - start - exclusive_.waited());
      if (!turn) return;
      if (std::exchange(round, turn->round) != turn->round) worker.renew();
      report(Progress::Phase::Refine, [&] { return schedule.timeWanted(); });
      takeSamples(worker, *turn);
    }
  }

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
    if (deadline_.hasPassed()) return {Status::Cancelled, "stopped before it was measured"};
    if (const std::optional<Outcome> refusal = refusalOf(row)) return *refusal;
    try {
      const Dataset& dataset = *row.dataset;
      const auto isIntact = [&] { return !dataset.isInPlace || stampOf(dataset.source) == dataset.stamp; };
      Job job = nextJobOf(row, alone);
      if (alone && !job.isSurvey) job.calm = learnCalmPace();  // A first point does not wait for calm.
      Outcome outcome =
          isIntact() ? worker.run(std::move(job), dataset, settings_.limits(), deadline_.token()) : Outcome();
      if (isIntact()) return outcome;
      // What was verified before the change stands.
      return {hasExactSize(row.status) ? Status::Cancelled : Status::Failed,
              "the file shrank or changed during the run"};
    } catch (const std::exception& failure) {
      return {Status::Failed, failure.what()};
    }
  }

  void takeSteps(FirstPass& pass, Seconds longestStep, bool alone) {
    Worker worker;
    for (std::unique_lock lock(mutex_); !deadline_.hasPassed(); reportFirstPass()) {
      const std::optional<FirstPass::Step> step = pass.next(std::min(longestStep, deadline_.left()));
      if (!step) return;
      const RowPtr row = rows_[step->row];
      lock.unlock();
      Outcome outcome;
      std::optional<Row> estimate;
      const auto run = [&] { outcome = runJob(worker, *row, alone); };
      if (step->excerptBytes) {
        estimate = estimateOf(worker, *row, step->excerptBytes, outcome);
      } else if (!alone) {
        run();
      } else if (!exclusive_.run(run)) {
        outcome.timedAlone = false;
      }
      lock.lock();
      const bool isOutcome = pass.end(*step, outcome.status);
      if (outcome.status != Status::Ok && deadline_.hasPassed()) return;
      if (isOutcome)
        change(step->row,
               [&](Row& kept) { estimate ? void(kept = *estimate) : kept.record(std::move(outcome)); });
      if (rows_[step->row]->status == Status::Estimated && pass.isTooSlow(step->row)) {
        change(step->row, [this](Row& kept) {
          kept.problem = "all of it would take longer than the time limit of " +
                         formatDuration(settings_.timeout.count());
        });
      }
    }
  }

  std::optional<Row> estimateOf(Worker& worker, const Row& row, uint64_t bytes, Outcome& outcome) try {
    const Estimator::ExcerptPtr excerpt = estimator_.excerptFor(row, bytes);
    outcome = refusalOf(row).value_or(Outcome());
    if (outcome.status == Status::Ok)
      outcome = runJob(worker, {row.with(excerpt->dataset).inChunksOf(0)}, false);
    if (outcome.status != Status::Ok) return std::nullopt;
    return Estimator::estimateFrom(row, *excerpt, outcome);
  } catch (const std::exception& failure) {
    outcome = {Status::Failed, failure.what()};
    return std::nullopt;
  }

  void change(size_t index, const std::function<void(Row&)>& how) {
    rows_[index] = store_.update(*rows_[index], how, stop_);
    if (listener_.onRow && !stop_.stop_requested()) listener_.onRow(*rows_[index]);
  }
  void record(size_t index, Outcome outcome) {
    change(index, [&](Row& row) { row.record(std::move(outcome)); });
  }

  void reportFirstPass() {
    while (withPoints_ < rows_.size() && rows_[withPoints_]->status != Status::Pending) ++withPoints_;
    const bool sharpens =
        withPoints_ == rows_.size() && settings_.estimates == EngineSettings::Estimates::First;
    report(sharpens ? Progress::Phase::Sharpen : Progress::Phase::Survey, [&] {
      return together_->timeWanted() / std::max<size_t>(workers_, 1) + alone_->timeWanted() +
             RefineSchedule(rows_, settings_.refineBudget).timeWanted();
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
    const auto isDone = [phase](Status status) {
      return phase == Progress::Phase::Survey    ? status != Status::Pending
             : phase == Progress::Phase::Sharpen ? hasExactSize(status)
                                                 : status == Status::Ok;
    };
    listener_.onProgress({phase, count(isDone),
                          phase == Progress::Phase::Survey    ? rows_.size()
                          : phase == Progress::Phase::Sharpen ? count(isMeasured)
                                                              : count(hasExactSize),
                          Clock::now() - start_, std::min(timeLeft(), deadline_.left())});
    nextReport_ = start + 50 * (Clock::now() - start);
  }

  ResultStore& store_;
  std::vector<RowPtr> rows_;  // The store's, as of their last job.
  const EngineSettings& settings_;
  const EngineListener& listener_;
  const std::stop_token& stop_;
  const Deadline deadline_{settings_.within, stop_};
  ExclusiveTiming exclusive_{settings_.refineBudget, deadline_.token(), [this] {
                               report(Progress::Phase::Wait, [this] { return settings_.refineBudget; });
                             }};
  Estimator estimator_;
  std::optional<FirstPass> together_;
  std::optional<FirstPass> alone_;

  std::optional<Progress::Phase> reportedPhase_;
  Clock::time_point nextReport_;
  std::mutex mutex_;
  size_t workers_ = 0;
  size_t withPoints_ = 0;  // The rows before this one are not pending.
  Clock::time_point start_ = Clock::now();
};

}  // namespace

double Progress::fraction() const { return elapsed.count() > 0 ? elapsed / (elapsed + left) : 0; }

void measureHere(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
                 const EngineListener& listener, const std::stop_token& stop) {
  Engine(store, keys, settings, listener, stop).run();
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
