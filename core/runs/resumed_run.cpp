#include "core/runs/resumed_run.h"

#include <fmt/format.h>

#include <numeric>

#include "core/base/text.h"
#include "core/runs/merged_datasets.h"

namespace packscope {

PlanIndex::PlanIndex(const Plan& plan) : plan_(plan) {
  for (size_t i = 0; i < plan.keys().size(); ++i) {
    const RowKey& key = plan.keys()[i];
    datasets_.try_emplace({key.dataset->name, key.dataset->cutting}, key.dataset);
    asSpelt_.try_emplace(key, i);
    canonical_.try_emplace(key.canonical(), i);
  }
}

std::vector<std::string> PlanIndex::place(Run& run) const {
  std::map<DatasetPtr, DatasetPtr> planned;
  std::set<DatasetPtr> changed;
  std::set<std::string> names;
  for (const DatasetPtr& dataset : run.datasets()) {
    const auto found = datasets_.find({dataset->name, dataset->cutting});
    if (found == datasets_.end()) continue;
    const Dataset& now = *found->second;
    if (!now.hasSameMessages(*dataset) || now.totalBytes != dataset->totalBytes) {
      changed.insert(dataset);
      names.insert(dataset->name);
    } else if (!run.shards.empty() || hostOf(now) == hostOf(*dataset)) {
      planned[dataset] = found->second;
    }
  }
  std::erase_if(run.rows, [&](const Row& row) { return changed.contains(row.dataset); });
  for (Row& row : run.rows) {
    row.place = 0;
    const RowKey key = row.with(planned[row.dataset]);
    if (const auto same = asSpelt_.find(key); same != asSpelt_.end()) {
      row.place = same->second + 1;
    } else if (const auto alike = canonical_.find(key.canonical()); alike != canonical_.end()) {
      row.place = alike->second + 1;
      row.spec.text = plan_.keys()[alike->second].spec.text;
      row.contexts = plan_.keys()[alike->second].contexts;
    }
  }
  return {names.begin(), names.end()};
}

bool isSettled(const Row& row, const Run& run) {
  return row.status == Status::Ok || row.status == Status::Unsupported ||
         (row.status == Status::Provisional && !run.isUnfinished);
}

ResumedRun::ResumedRun(const Plan& plan, std::optional<Shard> shard, std::optional<Run> earlier)
    : plan_(plan), shard_(shard), asked_(plan.keys().size()) {
  std::iota(asked_.begin(), asked_.end(), 0);
  if (shard_) {
    asked_ = plan.shards(shard_->count).at(shard_->index - 1);
    shard_->plan = plan.hash();
  }
  std::vector<bool> isWanted(plan.keys().size(), true);
  if (earlier) takeOver(std::move(*earlier), isWanted);

  std::vector<size_t> wanted;
  std::ranges::copy_if(asked_, std::back_inserter(wanted), [&](size_t index) { return isWanted[index]; });
  wanted = plan.withPartners(std::move(wanted));
  for (const size_t index : wanted) toMeasure_.push_back(plan.keys()[index]);
  std::ranges::copy_if(asked_, std::back_inserter(stored_), [&](size_t index) {
    return std::ranges::binary_search(wanted, index) ||
           store_.find(plan.keys()[index])->status != Status::Pending;
  });
  if (!others_.rows.empty()) read(true);  // What cannot be joined is refused before the work is done.
}

void ResumedRun::takeOver(Run earlier, std::vector<bool>& isWanted) {
  if (const std::vector<std::string> changed = PlanIndex(plan_).place(earlier); !changed.empty())
    notes_.push_back(
        fmt::format("the earlier rows of {} are for other bytes, and are not kept", firstFew(changed, ", ")));
  others_ = {{}, earlier.machine, earlier.created, earlier.packscopeVersion};
  std::set<std::string> changedCodecs;
  std::set<size_t> kept;
  for (Row& row : earlier.rows) {
    if (!isAskedFor(row)) {
      if (row.status != Status::Cancelled) others_.rows.push_back(std::move(row));
      continue;
    }
    if (!isMeasured(row.status) && row.status != Status::Unsupported) continue;
    const size_t index = row.place - 1;
    const RowKey& key = plan_.keys()[index];
    if (row.spec.codec->version != key.spec.codec->version || row.spec.values != key.spec.values) {
      changedCodecs.insert(key.spec.codec->name);
      continue;
    }
    kept.insert(index);
    // Samples of two kinds of CPU never share a row.
    const bool isOfThisCpu = earlier.machineFor(*row.dataset).hasCpuOf(key.dataset->machine());
    if (isSettled(row, earlier) || !isOfThisCpu) isWanted[index] = false;
    if (isOfThisCpu) {
      static_cast<RowKey&>(row) = key;
      store_.put(std::move(row));
    } else {
      others_.rows.push_back(std::move(row));
    }
  }
  rowsKept_ = kept.size();
  if (!changedCodecs.empty())
    notes_.push_back(fmt::format("the earlier rows of {} are from another version, and are measured again",
                                 firstFew({changedCodecs.begin(), changedCodecs.end()}, ", ")));
}

MergedRun ResumedRun::read(bool isUnfinished) const {
  MergedRun all{{{}, mainMachineOf(plan_.keys())}, {}};
  for (const size_t index : stored_) {
    Row& row = all.run.rows.emplace_back(*store_.find(plan_.keys()[index]));
    row.place = index + 1;
    if (row.status != Status::Pending) continue;
    row.status = Status::Cancelled;
    row.problem = "stopped before it was measured";
  }
  if (!others_.rows.empty()) all = mergeRuns({std::move(all.run), others_});
  all.run.isUnfinished = isUnfinished;
  if (shard_) all.run.shards = {{shard_->index, shard_->count, shard_->plan, isUnfinished}};
  return all;
}

}  // namespace packscope
