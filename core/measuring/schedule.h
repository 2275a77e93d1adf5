#pragma once

#include <deque>
#include <optional>

#include "core/base/units.h"
#include "core/results/result_store.h"

// Which row to measure next. Time is passed in, so tests can script it.
namespace packscope {

// A guess from the codec's descriptor, before anything is measured.
Seconds roughSurveyCost(const Row& row);

// The indices of the rows that await their survey, cheapest first.
std::vector<size_t> surveyOrder(const std::vector<RowPtr>& rows);

// Whether the last job of `order` outweighs all the others. It then loses little by waiting until
// it is alone, and its pass counts as a sample.
bool lastJobDominates(const std::vector<RowPtr>& rows, const std::vector<size_t>& order);

// Whether more samples would no longer move the medians.
bool isSteady(const Row& row);

// Interleaved rounds of one sample a row, those near the frontier first.
class RefineSchedule {
 public:
  // `rows` is read again at each call, as results arrive.
  explicit RefineSchedule(const std::vector<RowPtr>& rows) : rows_(rows), offered_(rows.size()) {}

  std::optional<size_t> next(Seconds budgetLeft);

  // About how long the rows need until they are steady.
  Seconds timeWanted() const;

 private:
  bool wantsSample(size_t index) const;
  void planRound(Seconds budgetLeft);

  const std::vector<RowPtr>& rows_;
  std::vector<size_t> offered_;  // The sample count that a row has once its last job is recorded.
  std::deque<size_t> round_;
};

}  // namespace packscope
