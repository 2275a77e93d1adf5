#include "core/recommend/trials.h"

#include "core/analysis/promising_steps.h"
#include "core/base/error.h"
#include "core/datasets/loader.h"
#include "core/measuring/row_source.h"
#include "core/rewriting/archive.h"

namespace packscope {
namespace {

// Where compressing is done once, the finalists are slow, and their sizes matter more than their speeds.
Deadlines deadlinesFor(Goal goal) {
  return goal == Goal::Transfer ? Deadlines{0.2, 0.28, 0.35, 0.47, 0.56, 0.63, 0.75}
                                : Deadlines{0.17, 0.23, 0.3, 0.33, 0.78, 0.88, 0.9};
}

// A format has chunks of its own, and a store gains nothing from any.
std::optional<uint64_t> fixedChunkOf(const SearchRequest& request) {
  const bool isUncut = request.question.format || request.question.goal == Goal::Storage;
  return isUncut && !request.chunkBytes ? std::optional<uint64_t>(0) : request.chunkBytes;
}

}  // namespace

Trials::Trials(const SearchRequest& request, const std::function<void(const Progress&)>& onProgress,
               const std::stop_token& stop)
    : request(request),
      route(request.question.modelled()),
      deadlines(deadlinesFor(request.question.goal)),
      fixedChunk(fixedChunkOf(request)),
      usualChunk(fixedChunk.value_or(request.question.goal == Goal::Download ? MiB : defaultTransferChunk)),
      workloads(request.dataset, route, request.workload),
      onProgress_(onProgress),
      stop_(stop) {
  for (const Row& row : request.known) store_.put(row);
}

std::vector<Steps> Trials::promisingSteps() const {
  const DatasetPtr& dataset = request.dataset;
  if (stop_.stop_requested()) return {};
  return dataset->isRemote() ? dataset->site->source->promisingSteps(dataset, usualChunk, stop_)
                             : packscope::promisingSteps(*dataset, usualChunk);
}

DatasetPtr Trials::moreOfInput(double mostBytes) const try {
  const Dataset& sample = *request.dataset;
  const auto bytes = static_cast<uint64_t>(std::clamp<double>(mostBytes, 0, GiB));
  if (bytes < std::min(sample.totalBytes, 2 * sample.measuredBytes) || sample.isRemote() ||
      sample.stamp == FileStamp() || changeSinceReading(sample))
    return nullptr;
  const Reading reading{.sampleBytes = bytes, .opening = {true}, .cuttings = {sample.cutting}};
  Dataset more = std::move(loadInput(sample.source, reading, {{.stop = stop_}}).datasets[0]);
  return more.rewriting ? std::make_shared<const Dataset>(std::move(more)) : nullptr;
} catch (const Error&) {
  return nullptr;  // The answer then says that it goes by a sample.
}

std::optional<FilePlan::Total> Trials::planUntil(double share, const RowKey& key) const try {
  const Dataset& sample = *request.dataset;
  if (sample.isRemote() || sample.stamp == FileStamp() || changeSinceReading(sample)) return std::nullopt;
  return planInput(sample.source, planWith(key), {std::max(timeUntil(share), Seconds(1)), stop_}).total;
} catch (const Error&) {
  return std::nullopt;
}

std::vector<RowKey> Trials::plan(const std::vector<Spec>& specs) const {
  std::vector<RowKey> keys = planRows({request.dataset}, specs, usualChunk);
  std::erase_if(keys, [this](const RowKey& key) { return !request.question.allows(key); });
  return keys;
}

std::vector<Spec> Trials::askedSpecs(bool spanningMessages) const {
  std::vector<Spec> specs;
  for (const RowKey& key : planBounds(planRows({request.dataset}, request.specs, 0), {})) {
    if (key.spec.steps.spansMessages() == spanningMessages) specs.push_back(key.spec);
  }
  return specs;
}

double Trials::rawSeconds(uint64_t chunkBytes, const Route& over) {
  const Workload& workload = *workloads.at(chunkBytes);
  return simulateRemote(workload, rawCoding(workload), over, {.mayTakeExcerpt = true});
}

std::vector<Row> Trials::measureUntil(double share, const std::vector<RowKey>& keys, bool refine) {
  std::vector<Row> rows = run(share, keys, refine, EngineSettings::Estimates::Never);
  std::erase_if(rows, [](const Row& row) { return !hasExactSize(row.status); });
  return rows;
}

std::vector<Row> Trials::estimateUntil(double share, const std::vector<RowKey>& keys, bool refine) {
  return run(share, keys, refine, EngineSettings::Estimates::Once);
}

std::vector<Row> Trials::run(double share, const std::vector<RowKey>& keys, bool refine,
                             EngineSettings::Estimates estimates) {
  const Seconds left = timeUntil(share);
  EngineSettings settings = request.engine;
  settings.estimates = estimates;
  settings.within = std::min(left, Seconds(1e6));
  settings.refineBudget = refine ? left : Seconds(0);
  EngineListener listener{.onRow = [this](const Row& row) {
    if (request.onRow && row.dataset == request.dataset) request.onRow(row);
    if (onProgress_)
      onProgress_({Progress::Phase::Search, ++measurements_, 0, Clock::now() - start_,
                   std::max(timeUntil(1), Seconds(0))});
  }};
  std::string whyLost;
  listener.onLost = [&](const std::string& why) { whyLost = why; };
  if (left.count() > 0 && !keys.empty()) measureInto(store_, keys, settings, listener, stop_);
  if (!whyLost.empty()) throw Error("{}", whyLost);
  std::vector<Row> rows = store_.rowsOf(keys);
  for (const Row& row : rows) {
    const bool wasAskedFor = row.isLossy() || (row.spec.steps.spansMessages() && !request.specs.empty());
    const bool isRefused = row.status == Status::Unsupported && wasAskedFor && row.chunkBytes == usualChunk;
    if ((row.status == Status::Failed || isRefused) && !hasFailed(row)) failed_.push_back(row);
  }
  std::erase_if(rows, [this](const Row& row) { return !canSimulate(row) || hasFailed(row); });
  return rows;
}

bool Trials::hasFailed(const Row& row) const {
  return std::ranges::any_of(failed_, [&](const Row& failed) { return failed.name() == row.name(); });
}

}  // namespace packscope
