#pragma once

#include "core/recommend/search.h"
#include "core/rewriting/file_plan.h"

namespace packscope {

// The share of the budget by which each stage of a search ends.
struct Deadlines {
  double codecs, filterProbes, filters, leadersAgain, finalists, chunkSizes, extras;
};

// What the stages of a search share: its clock, and all that it has measured.
class Trials {
 public:
  Trials(const SearchRequest& request, const std::function<void(const Progress&)>& onProgress,
         const std::stop_token& stop);

  const SearchRequest& request;
  const Route route;
  const Deadlines deadlines;
  const std::optional<uint64_t> fixedChunk;  // If no other size is to be tried.
  const uint64_t usualChunk;
  Workloads workloads;

  const std::stop_token& stop() const { return stop_; }
  double shareSpent() const { return (Clock::now() - start_) / request.budget; }
  Seconds timeUntil(double share) const { return request.budget * (share - shareSpent()); }

  // It is worked out where the bytes are.
  std::vector<Steps> promisingSteps() const;
  // The input read again, with up to so many bytes. Null if that is little more, or it cannot be read again.
  DatasetPtr moreOfInput(double mostBytes) const;
  // What `apply` would write with it. Nothing if that cannot be found out from here.
  std::optional<FilePlan::Total> planUntil(double share, const RowKey& key) const;

  // Those that the format allows, at the usual chunk size.
  std::vector<RowKey> plan(const std::vector<Spec>& specs) const;
  // The request's own, without their rounding.
  std::vector<Spec> askedSpecs(bool spanningMessages) const;
  double rawSeconds(uint64_t chunkBytes, const Route& over);

  // Measures until `share` of the budget is spent, and returns the rows that have exact sizes.
  std::vector<Row> measureUntil(double share, const std::vector<RowKey>& keys, bool refine = false);
  // Shares out that time among the rows, and returns the estimated ones too.
  std::vector<Row> estimateUntil(double share, const std::vector<RowKey>& keys, bool refine = false);
  bool isExact(const RowKey& key) const { return hasExactSize(store_.find(key)->status); }
  bool isPending(const RowKey& key) const { return store_.find(key)->status == Status::Pending; }
  std::vector<Row> scalingOf(const Row& row) const {
    return store_.rowsOf(planScaling({row}, route.threads));
  }

  // One failure, at any stage or chunk size, rules a configuration out.
  bool hasFailed(const Row& row) const;
  const std::vector<Row>& failed() const { return failed_; }

 private:
  std::vector<Row> run(double share, const std::vector<RowKey>& keys, bool refine,
                       EngineSettings::Estimates estimates);

  const std::function<void(const Progress&)>& onProgress_;
  const std::stop_token& stop_;
  Clock::time_point start_ = Clock::now();
  ResultStore store_;
  std::vector<Row> failed_;
  size_t measurements_ = 0;
};

}  // namespace packscope
