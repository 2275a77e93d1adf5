#include "core/runs/resumed_run.h"

#include <fmt/format.h>

#include <numeric>

#include "core/base/text.h"
#include "core/request/request_options.h"
#include "core/runs/merged_datasets.h"

namespace packscope {
namespace {

// Such as "climate.nc (earlier, --select tas)".
std::string nameBeside(const Dataset& dataset, unsigned number) {
  std::string name = dataset.inputName() + (number == 1 ? " (earlier" : fmt::format(" (earlier {}", number));
  InputRequest input = dataset.asked;
  input.reading.base = dataset.base.value_or(Dataset::Base()).name;
  const Words choices = inputOptions().only({"--select", "--type", "--base"}).arguments({{input}});
  for (size_t i = 0; i < choices.size(); i += 2) name += ", " + choices[i] + ' ' + choices[i + 1];
  if (dataset.isSample()) name += ", " + dataset.sampleText();
  return name + ')';
}

DatasetPtr named(const std::string& name, Dataset dataset) {
  const std::string input = dataset.inputName();
  dataset.name = name;
  dataset.formerName = name == input ? "" : input;
  dataset.title = dataset.label();
  return std::make_shared<const Dataset>(std::move(dataset));
}

}  // namespace

PlanIndex::PlanIndex(const Plan& plan) : plan_(plan) {
  for (size_t i = 0; i < plan.keys().size(); ++i) {
    const RowKey& key = plan.keys()[i];
    datasets_.try_emplace(key.dataset->nameAndCutting(), key.dataset);
    asSpelt_.try_emplace(key, i);
    canonical_.try_emplace(key.canonical(), i);
  }
}

std::vector<std::string> PlanIndex::rename(Run& run) const {
  const std::vector<DatasetPtr> datasets = run.datasets();
  std::set<NameAndCutting> taken;
  for (const auto& [identity, dataset] : datasets_) taken.insert(identity);
  for (const DatasetPtr& dataset : datasets) taken.insert(dataset->nameAndCutting());
  // The same for all of a dataset's machines.
  std::map<NameAndCutting, std::string> newNames;
  std::map<DatasetPtr, DatasetPtr> renamed;
  std::vector<std::string> notes;
  for (const DatasetPtr& dataset : datasets) {
    const auto again = datasets_.find({dataset->inputName(), dataset->cutting});
    const bool isPlanned = again != datasets_.end() && again->second->isSameSample(*dataset);
    if (isPlanned ? dataset->formerName.empty() : !datasets_.contains(dataset->nameAndCutting())) continue;
    std::string& name = newNames[dataset->nameAndCutting()];
    if (isPlanned) name = dataset->formerName;
    if (name.empty()) {
      unsigned number = 1;
      do name = nameBeside(*dataset, number++);
      while (!taken.insert({name, dataset->cutting}).second);
      notes.push_back(fmt::format("the earlier rows of {} are for other bytes, and are kept as '{}'",
                                  dataset->name, name));
    }
    renamed[dataset] = named(name, *dataset);
  }
  for (Row& row : run.rows) {
    if (const auto found = renamed.find(row.dataset); found != renamed.end()) row.dataset = found->second;
  }
  return notes;
}

std::vector<std::string> PlanIndex::place(Run& run) const {
  std::vector<std::string> notes = rename(run);
  std::map<DatasetPtr, DatasetPtr> planned;
  for (const DatasetPtr& dataset : run.datasets()) {
    const auto found = datasets_.find(dataset->nameAndCutting());
    if (found != datasets_.end() && (!run.shards.empty() || hostOf(*found->second) == hostOf(*dataset)))
      planned[dataset] = found->second;
  }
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
  return notes;
}

std::vector<std::string> PlanIndex::dropOutdated(Run& run) const {
  std::set<std::string> codecs;
  std::set<std::pair<DatasetPtr, std::string>> baselines;
  std::erase_if(run.rows, [&](const Row& row) {
    if (!row.place || isStillSameCodec(row, plan_.keys()[row.place - 1].spec)) return false;
    codecs.insert(row.spec.codec->name);
    baselines.emplace(row.dataset, row.name());
    return true;
  });
  std::erase_if(run.rows, [&](const Row& row) {
    return row.place && baselines.contains({row.dataset, row.baseline});
  });
  return {codecs.begin(), codecs.end()};
}

bool isSettled(const Row& row, const Run& run) {
  return row.status == Status::Ok || row.status == Status::Unsupported ||
         (row.status == Status::Provisional && !run.isUnfinished);
}

ResumedRun::ResumedRun(const Plan& plan, std::optional<Shard> shard, std::optional<Run> earlier,
                       Request request)
    : plan_(plan), request_(std::move(request)), shard_(shard), asked_(plan.keys().size()) {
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
  const PlanIndex planned(plan_);
  if (const std::vector<std::string> renamed = planned.place(earlier); !renamed.empty())
    notes_.push_back(firstFew(renamed, "; ", 3));
  if (const std::vector<std::string> codecs = planned.dropOutdated(earlier); !codecs.empty())
    notes_.push_back(
        fmt::format("the earlier rows of {} are from another version or build, and are measured again",
                    firstFew(codecs, ", ")));
  others_ = {{}, earlier.machine, earlier.created, earlier.packscopeVersion};
  others_.request = earlier.request;
  std::set<size_t> kept;
  for (Row& row : earlier.rows) {
    if (!isAskedFor(row)) {
      if (row.status != Status::Cancelled) others_.rows.push_back(std::move(row));
      continue;
    }
    if (!isMeasured(row.status) && row.status != Status::Unsupported) continue;
    const size_t index = row.place - 1;
    const RowKey& key = plan_.keys()[index];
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
}

MergedRun ResumedRun::read(bool isUnfinished) const {
  MergedRun all{{{}, mainMachineOf(plan_.keys())}, {}};
  all.run.request = request_;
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
