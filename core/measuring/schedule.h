#pragma once

#include <deque>
#include <optional>

#include "core/base/units.h"
#include "core/results/result_store.h"

// Which row to measure next. Time is passed in, so tests can script it.
namespace packscope {

constexpr size_t mostSamples = 100;

// Guesses from the codec's descriptor, before anything is measured.
Seconds roughPass(const RowKey& key);
Seconds roughSurveyCost(const RowKey& key);
Seconds roughRefineCost(const RowKey& key);

// For each row, how many times faster it would have to compress to reach the frontier: 1 on it. An estimated
// size counts at its best.
std::vector<double> distancesToFrontier(const std::vector<RowPtr>& rows);

// Whether more of these would no longer move their medians.
bool isSteady(const Samples& samples, double passSeconds);

// For each row that is timed in pairs, the index of the other. That is the `baseline` or, without one and for
// a row of another build, the system's.
std::map<size_t, size_t> partnersOf(const std::vector<RowKey>& keys, const std::optional<Spec>& baseline);

// Interleaved rounds of one sample a row, those near the frontier first.
class RefineSchedule {
 public:
  // `rows` is read again at each call, as results arrive. Rows want pairs with their partners too. Someone
  // who has set a deadline wants the best figures by then, and no early end.
  RefineSchedule(const std::vector<RowPtr>& rows, Seconds budget, const std::optional<Spec>& baseline = {},
                 bool hasDeadline = false);

  struct Turn {
    size_t row;
    std::optional<size_t> baseline;  // To be timed beside it.
    size_t round;
  };
  std::optional<Turn> next(Seconds spent);

  // About how long the rows need until they are steady.
  Seconds timeWanted() const;

 private:
  std::optional<size_t> baselineOf(size_t index) const;
  bool isBrief() const;
  Seconds shortestSpan() const;
  bool wantsSample(size_t index) const;
  Seconds costOf(size_t index) const;
  void planRound();

  const std::vector<RowPtr>& rows_;
  Seconds budget_;
  bool hasDeadline_;
  Seconds spent_{0};
  std::map<size_t, size_t> baselines_;
  std::vector<size_t> offered_;  // The sample count that a row has once its last job is recorded.
  std::deque<size_t> round_;
  size_t rounds_ = 0;
  bool isMachineCalm_ = true;
};

}  // namespace packscope
