#include "core/runs/merge.h"

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/runs/merged_datasets.h"

namespace packscope {
namespace {

auto worthOf(const Row& row) {
  const int rank = hasExactSize(row.status)                                        ? 4
                   : isMeasured(row.status)                                        ? 3
                   : row.status == Status::Unsupported                             ? 2
                   : row.status == Status::Failed || row.status == Status::Timeout ? 1
                                                                                   : 0;
  return std::tuple(rank, row.samples.taken(), row.excerptBytes, row.surveyedAt);
}

void checkOneOrigin(const std::vector<Run>& runs, const std::vector<std::string>& names) {
  const auto imported = std::ranges::find_if(runs, &Run::isImported);
  const auto own =
      std::ranges::find_if(runs, [](const Run& run) { return !run.rows.empty() && !run.isImported(); });
  if (imported != runs.end() && own != runs.end())
    throw Error(
        "{} is lzbench's, which tells neither its CPU nor its bytes, so it cannot join {}; compare and plot "
        "set "
        "them side by side",
        names[imported - runs.begin()], names[own - runs.begin()]);
}

// Each build of each codec once.
class MergedCodecs {
 public:
  CodecPtr of(const CodecPtr& codec) {
    const CodecPtr& first =
        known_.try_emplace({codec->name, codec->version, codec->buildHash}, codec).first->second;
    if (first->parameters.size() != codec->parameters.size())
      throw Error("two codecs with different parameters are both called {} {}", codec->name, codec->version);
    return first;
  }

 private:
  std::map<std::tuple<std::string, std::string, uint64_t>, CodecPtr> known_;
};

void warnOfVersions(MergedRun& merged) {
  std::map<std::string, std::set<std::string>> versions;
  std::set<std::pair<std::string, std::string>> hashed;
  std::vector<std::string> rebuilt;
  for (const CodecPtr& codec : codecsOf(merged.run.rows)) {
    if (codec->name == copyCodec) continue;
    versions[codec->library + codec->name.substr(codec->plainName().size())].insert(codec->version);
    if (codec->buildHash && !hashed.emplace(codec->name, codec->version).second)
      rebuilt.push_back(codec->name);
  }
  if (!rebuilt.empty())
    merged.warnings.push_back(fmt::format("the rows of {} are from different builds of one version",
                                          firstFew(distinct(rebuilt, std::identity()), ", ")));
  for (const auto& [library, all] : versions) {
    if (all.size() > 1)
      merged.warnings.push_back(fmt::format("the rows of {} are from the versions {}; each keeps its own",
                                            library, fmt::join(all, " and ")));
  }
}

std::string shardsAre(const std::vector<unsigned>& indices, unsigned count, std::string_view state) {
  return fmt::format("{} {} of {} {} {}", indices.size() == 1 ? "shard" : "shards",
                     firstFew(split(rangesText(indices), ','), ", "), count,
                     indices.size() == 1 ? "is" : "are", state);
}

// A plan may have been shared out in several ways, and is whole if one of them is.
void joinShards(const std::vector<Run>& runs, const std::vector<std::string>& names, MergedRun& merged) {
  std::map<uint64_t, std::map<unsigned, std::map<unsigned, bool>>> isFinished;  // By plan, count and index.
  std::vector<std::string> firstOfEachPlan;
  for (size_t i = 0; i < runs.size(); ++i) {
    for (const Shard& shard : runs[i].shards) {
      if (!isFinished.contains(shard.plan)) firstOfEachPlan.push_back(names[i]);
      isFinished[shard.plan][shard.count][shard.index] |= !shard.isUnfinished;
    }
    if (runs[i].isUnfinished && runs[i].shards.empty()) {
      merged.warnings.push_back(names[i] + " is unfinished");
      merged.run.isUnfinished = true;
    }
  }
  if (isFinished.size() > 1)
    merged.warnings.push_back(
        fmt::format("{} are shards of different plans: their data, codecs or options differ",
                    firstFew(firstOfEachPlan, " and ", 4)));
  for (const auto& [plan, ways] : isFinished) {
    std::vector<std::string> gaps;
    bool isWhole = false;
    bool isAnyUnfinished = false;
    for (const auto& [count, shards] : ways) {
      std::vector<unsigned> missing;
      std::vector<unsigned> unfinished;
      for (unsigned index = 1; index <= count; ++index) {
        const auto found = shards.find(index);
        if (found == shards.end() || !found->second)
          (found == shards.end() ? missing : unfinished).push_back(index);
        if (found != shards.end() && isFinished.size() == 1)
          merged.run.shards.push_back({index, count, plan, !found->second});
      }
      if (!missing.empty()) gaps.push_back(shardsAre(missing, count, "missing"));
      if (!unfinished.empty()) gaps.push_back(shardsAre(unfinished, count, "unfinished"));
      isWhole |= missing.empty() && unfinished.empty();
      isAnyUnfinished |= !unfinished.empty();
    }
    if (isWhole) continue;
    merged.warnings.insert(merged.warnings.end(), gaps.begin(), gaps.end());
    merged.run.isUnfinished |= isAnyUnfinished;
  }
}

// With all that the rows of the other runs needed.
Request joinedRequest(const std::vector<Run>& runs, Request request) {
  for (const Run& run : runs) {
    request.sources.add(run.request.sources);
    request.engine.timeout = std::max(request.engine.timeout, run.request.engine.timeout);
    if (run.request.shortlist != request.shortlist) request.shortlist = {};
  }
  return request;
}

// Plan after plan, and then the rows that have no place, as they came.
using MergeOrder = std::pair<size_t, size_t>;

struct KeptRow {
  Row* row;
  MergeOrder order;
  DatasetPtr onAnyCpu;
};

std::vector<Row> joinRows(std::vector<Run>& runs, const MergedDatasets& datasets) {
  MergedCodecs codecs;
  std::map<uint64_t, size_t> plans;
  std::map<RowKey, size_t> positions;
  std::vector<KeptRow> kept;
  for (size_t i = 0; i < runs.size(); ++i) {
    const size_t plan =
        plans.try_emplace(runs[i].shards.empty() ? 0 : runs[i].shards[0].plan, plans.size()).first->second;
    for (Row& row : runs[i].rows) {
      const MergedDatasets::Joined& joined = datasets.of(i, row);
      row.dataset = joined.dataset;
      row.spec.codec = codecs.of(row.spec.codec);
      const MergeOrder order = row.place ? MergeOrder(plan, row.place) : MergeOrder(SIZE_MAX, 0);
      const auto [position, isNew] = positions.try_emplace(row.key(), kept.size());
      if (isNew) kept.push_back({&row, order, joined.onAnyCpu});
      KeptRow& best = kept[position->second];
      best.order = std::min(best.order, order);
      if (worthOf(row) >= worthOf(*best.row)) best.row = &row;
    }
  }
  // A row that was not reached on one CPU, and was on another, is not missing.
  std::set<RowKey> reached;
  const auto isUnreached = [](const KeptRow& one) { return std::get<0>(worthOf(*one.row)) == 0; };
  if (datasets.cpus().size() > 1) {
    for (const KeptRow& one : kept) {
      if (!isUnreached(one)) reached.insert(one.row->with(one.onAnyCpu));
    }
    std::erase_if(kept, [&](const KeptRow& one) {
      return isUnreached(one) && !reached.insert(one.row->with(one.onAnyCpu)).second;
    });
  }
  std::ranges::stable_sort(kept, {}, &KeptRow::order);
  std::vector<Row> rows;
  rows.reserve(kept.size());
  for (const KeptRow& one : kept) rows.emplace_back(std::move(*one.row)).place = one.order.second;
  return rows;
}

}  // namespace

MergedRun mergeRuns(std::vector<Run> runs, std::vector<std::string> names) {
  if (runs.empty()) throw Error("there is no run to merge");
  while (names.size() < runs.size()) names.push_back(fmt::format("run {}", names.size() + 1));
  checkOneOrigin(runs, names);
  const MergedDatasets datasets(runs, names);
  const Run& latest = *std::ranges::max_element(runs, {}, &Run::created);
  MergedRun merged{{{}, datasets.machine(), latest.created, latest.packscopeVersion}, {}};
  merged.run.request = joinedRequest(runs, latest.request);
  joinShards(runs, names, merged);
  merged.run.rows = joinRows(runs, datasets);

  if (datasets.cpus().size() > 1)
    merged.warnings.push_back(
        fmt::format("the rows are from {} kinds of CPU, whose speeds are kept apart: {}",
                    datasets.cpus().size(), firstFew(datasets.cpus(), "; ")));
  warnOfVersions(merged);
  if (const auto versions = distinct(runs, &Run::packscopeVersion); versions.size() > 1)
    merged.warnings.push_back("the runs are from Packscope " + firstFew(versions, " and "));
  if (merged.run.isImported() && runs.size() > 1)
    merged.warnings.emplace_back("lzbench tells no CPU, so its rows are taken to be from one");
  return merged;
}

}  // namespace packscope
