#pragma once

#include "core/os/host.h"
#include "core/request/request.h"
#include "core/results/result_store.h"

namespace packscope {

// UTC, in ISO 8601.
std::string timeText(std::time_t time);

// This machine, unless all of these datasets name their own: then the first of those.
Machine mainMachineOf(const auto& keys) {
  const bool isAnyHere = std::ranges::any_of(keys, [](const RowKey& key) { return !key.dataset->site; });
  return isAnyHere || keys.empty() ? thisMachine() : keys[0].dataset->site->machine;
}

// Whether `now` still means what `saved` was measured with. Runs of 0.3.0 and before know a codec only by its
// version, which is not enough for the user's own builds, and their bounds were reckoned in another way.
bool isStillSameCodec(const RowKey& saved, const Spec& now);

// One of the shares of a plan.
struct Shard {
  unsigned index = 1;  // From 1.
  unsigned count = 1;
  uint64_t plan = 0;  // Its hash.
  bool isUnfinished = false;

  bool operator==(const Shard&) const = default;
};

constexpr unsigned mostShards = 100'000;

struct SearchRecord;
using SearchRecords = std::vector<std::shared_ptr<const SearchRecord>>;

// What advice is asked for. Lossy rows count only within one of the bounds.
struct AdviceRequest {
  Question question{};
  std::vector<ErrorBound> bounds{};
};

// Rows, and where and when they were measured.
struct Run {
  std::vector<Row> rows{};
  Machine machine = mainMachineOf(rows);  // Of the datasets without a site.
  std::string created = timeText(std::time(nullptr));
  std::string packscopeVersion = PACKSCOPE_VERSION;
  std::vector<Shard> shards{};  // The one that it is, or those that it was merged from.
  bool isUnfinished = false;    // Measuring was cut short, or still goes on.
  // Its limits, and what else the rows cannot tell. They have the last word on inputs and configurations.
  Request request{};
  SearchRecords searches{};              // Each has rows of its own. The latest is last.
  std::optional<AdviceRequest> asked{};  // What its advice opens on.

  Request wholeRequest() const;
  // The spec that rows were timed against, if there is just one.
  std::string onlyBaseline() const;

  std::vector<DatasetPtr> datasets() const { return datasetsOf(rows); }
  const Machine& machineFor(const Dataset& dataset) const {
    return dataset.site ? dataset.site->machine : machine;
  }
  // A run for each machine, in the order of their first rows.
  std::vector<Run> byMachine() const;
  // Of the same machine and day, with that search alone and its finalists as the rows.
  Run ofSearch(const SearchRecord& search) const;

  bool isImported() const { return !rows.empty() && rows[0].isImported; }
};

// A run whose rows stay in a store, live or saved. It is cheap to copy, and any thread may read it.
class StoredRun {
 public:
  // As far as `keys` are measured at each reading.
  StoredRun(std::shared_ptr<const ResultStore> store, std::vector<RowKey> keys, Request request = {});
  explicit StoredRun(Run run);

  const std::vector<RowKey>& keys() const { return *keys_; }
  const std::string& created() const { return withoutRows_.created; }
  const Run& withoutRows() const { return withoutRows_; }
  StoredRun with(SearchRecords searches) const;
  StoredRun with(AdviceRequest asked) const;
  Run read() const;
  std::vector<StoredRun> byMachine() const;

 private:
  std::shared_ptr<const ResultStore> store_;
  std::shared_ptr<const std::vector<RowKey>> keys_;
  Run withoutRows_;
};

}  // namespace packscope
