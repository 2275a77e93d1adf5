#pragma once

#include "core/measuring/plan.h"
#include "core/runs/merge.h"

// Going on from the rows of saved runs.
namespace packscope {

// Finds a plan's rows in saved runs.
class PlanIndex {
 public:
  explicit PlanIndex(const Plan& plan);

  // Gives each row its place in the plan and the plan's spelling, or no place. A dataset of other bytes than
  // its namesake in the plan gets a new name, until a plan has its bytes again. Returns a clause on each
  // such.
  std::vector<std::string> place(Run& run) const;
  // Removes the placed rows whose codec has changed, with those that were timed against such a row. Returns
  // the names of those codecs.
  std::vector<std::string> dropOutdated(Run& run) const;

 private:
  std::vector<std::string> rename(Run& run) const;

  const Plan& plan_;
  std::map<NameAndCutting, DatasetPtr> datasets_;
  std::map<RowKey, size_t> asSpelt_;
  std::map<RowKey, size_t> canonical_;
};

// Whether a second try would leave this row of `run` alone.
bool isSettled(const Row& row, const Run& run);

// A sweep or a shard of one, with what an earlier try has left.
class ResumedRun {
 public:
  ResumedRun(const Plan& plan, std::optional<Shard> shard, std::optional<Run> earlier = {},
             Request request = {});

  // For the engine.
  ResultStore& store() { return store_; }
  const std::vector<RowKey>& toMeasure() const { return toMeasure_; }

  size_t rowsKept() const { return rowsKept_; }
  size_t rowsAsked() const { return asked_.size(); }
  // Why earlier rows do not count.
  const std::vector<std::string>& notes() const { return notes_; }

  // As far as it has come, with the earlier rows that were not asked for this time. Any thread may call it.
  MergedRun read(bool isUnfinished) const;
  bool isAskedFor(const Row& row) const {
    return row.place && std::ranges::binary_search(asked_, row.place - 1);
  }

 private:
  void takeOver(Run earlier, std::vector<bool>& isWanted);

  const Plan& plan_;
  Request request_;
  std::optional<Shard> shard_;
  std::vector<size_t> asked_;
  ResultStore store_;
  std::vector<size_t> stored_;  // The rows that are of this machine.
  std::vector<RowKey> toMeasure_;
  Run others_;  // The earlier rows that are not in the store: of another CPU, or not asked for.
  size_t rowsKept_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace packscope
