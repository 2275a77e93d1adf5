#include "core/cluster/shard_folder.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/os/output_files.h"
#include "core/request/request_options.h"
#include "core/runs/run_file.h"
#include "core/runs/sweep_options.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

// The plan's own hash leaves out what the nodes need not share, and what does not change the shares.
uint64_t hashWithBuilds(const Plan& plan) {
  std::string text = hashText(plan.hash());
  for (const CodecPtr& codec : codecsOf(plan.keys())) text += hashText(codec->buildHash);
  for (const DatasetPtr& dataset : datasetsOf(plan.keys()))
    text += fmt::format(" {} {} {}", dataset->asked.reading.opening.type, dataset->messages.size(),
                        dataset->base.value_or(Dataset::Base()).hash);
  return xxh3(text);
}

}  // namespace

ShardFolder::ShardFolder(const fs::path& path, const Plan& plan, const Request& request, unsigned shards)
    : JobFolder(path, hashText(hashWithBuilds(plan)), shards),
      plan_(plan),
      request_(request),
      index_(plan),
      hash_(plan.hash()) {}

void ShardFolder::update() {
  std::error_code ignored;
  for (const fs::directory_entry& file : fs::directory_iterator(path(), ignored)) {
    if (file.path().extension() != ".json") continue;
    const std::optional<FileStamp> stamp = stampOf(file);
    if (stamp == entries_[file].stamp) continue;
    try {
      add(file, readRunFile(file));
      entries_[file].stamp = stamp;
      shardsFinished_ += !entries_[file].run.isUnfinished;
    } catch (const Error& failure) {
      // It is tried again, since NFS fails a read of a file that is replaced meanwhile.
      entries_[file].problem = failure.what();
    }
  }
}

void ShardFolder::add(const fs::path& name, Run run) {
  index_.place(run);
  // What was measured for this very sweep counts even if a node has other libraries than this machine.
  if (!name.native().starts_with(stem())) index_.dropOutdated(run);
  std::erase_if(run.rows, [](const Row& row) { return !row.place || row.status == Status::Cancelled; });
  entries_[name] = {{}, std::move(run)};
}

JobFolder::Progress ShardFolder::progress() const {
  std::vector<bool> isDone(plan_.keys().size());
  for (const auto& [name, entry] : entries_) {
    for (const Row& row : entry.run.rows) isDone[row.place - 1] = true;
  }
  const size_t done = std::ranges::count(isDone, true);
  return {static_cast<double>(done) / static_cast<double>(isDone.size()),
          fmt::format("Measured {} of {}", formatCount(done), counted(isDone.size(), "row", "rows")),
          shardsFinished_};
}

std::vector<bool> ShardFolder::settledRows() const {
  std::vector<bool> settled(plan_.keys().size());
  for (const auto& [name, entry] : entries_) {
    for (const Row& row : entry.run.rows) {
      if (isSettled(row, entry.run)) settled[row.place - 1] = true;
    }
  }
  return settled;
}

std::vector<std::string> ShardFolder::problems() const {
  std::vector<std::string> problems;
  for (const auto& [name, entry] : entries_) {
    if (!entry.problem.empty()) problems.push_back(entry.problem);
  }
  return problems;
}

std::vector<unsigned> ShardFolder::prepareMissing() {
  const std::vector<bool> settled = settledRows();
  const Run all = merged().run;
  const std::vector<std::vector<size_t>> shares = plan_.shards(shards());
  std::vector<unsigned> missing;
  for (unsigned index = 1; index <= shards(); ++index) {
    if (std::ranges::all_of(shares[index - 1], [&](size_t row) { return settled[row]; })) continue;
    missing.push_back(index);
    // The task goes on refining only if it finds its file unfinished.
    Run start{{}, all.machine, all.created, all.packscopeVersion, {{index, shards(), hash_, true}}};
    for (const size_t row : shares[index - 1]) {
      for (auto known = std::ranges::lower_bound(all.rows, row + 1, {}, &Row::place);
           known != all.rows.end() && known->place == row + 1; ++known) {
        start.rows.push_back(*known);
        start.isUnfinished |= known->status == Status::Provisional && !settled[row];
      }
    }
    const std::string file = fileOf(index, ".json");
    writeFileAtomically(file, toJsonText(start).json);
    fs::remove(fileOf(index, ".log"));
    add(file, std::move(start));
    entries_[file].stamp = stampOf(file);
    entries_[file].isAsPrepared = true;
  }
  // The shell fills in each task's file, so that word must not be quoted.
  writeScript(
      commandLine("bench", benchOptions().arguments(request_)) +
      replaced(commandLine({}, sweepOptions().arguments({"FILE", true})), {{"FILE", "\"$stem.json\""}}));
  return missing;
}

std::string ShardFolder::failureReasonOf(unsigned index) const {
  const Entry& entry = entries_.at(fileOf(index, ".json"));
  if (!entry.run.shards.empty() && entry.run.shards[0].plan != hash_)
    return fmt::format("shard {} of {} found other data or codecs on its node than there are here; {}", index,
                       shards(), lastWordsOf(index));
  return entry.isAsPrepared || entry.run.isUnfinished ? whyUnfinished(index) : "";
}

MergedRun ShardFolder::merged() const {
  std::vector<Run> runs;
  std::vector<std::string> names;
  std::vector<bool> isThere(plan_.keys().size());
  for (const auto& [name, entry] : entries_) {
    if (entry.run.rows.empty()) continue;
    // The places are this plan's now, and the rows tell what is missing.
    runs.push_back({entry.run.rows, entry.run.machine, entry.run.created, entry.run.packscopeVersion});
    names.push_back(name);
    for (const Row& row : entry.run.rows) isThere[row.place - 1] = true;
  }
  // This machine's CPU has measured nothing, so it must not count as a kind.
  Run unreached{{}, runs.empty() ? thisMachine() : runs[0].machineFor(*runs[0].rows[0].dataset)};
  for (size_t i = 0; i < isThere.size(); ++i) {
    if (!isThere[i])
      unreached.rows.emplace_back(Row{plan_.keys()[i], Status::Cancelled, "stopped before it was measured"})
          .place = i + 1;
  }
  if (!unreached.rows.empty()) runs.push_back(std::move(unreached));
  MergedRun all = mergeRuns(std::move(runs), names);
  const std::vector<bool> settled = settledRows();
  all.run.isUnfinished = std::ranges::any_of(all.run.rows, [&](const Row& row) {
    return !settled[row.place - 1] && (row.status == Status::Provisional || row.status == Status::Cancelled);
  });
  return all;
}

}  // namespace packscope
