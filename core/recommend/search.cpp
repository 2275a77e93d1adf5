#include "core/recommend/search.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <set>
#include <thread>

#include "core/codecs/filter.h"
#include "core/codecs/presets.h"
#include "core/os/host.h"
#include "core/recommend/as_stored.h"
#include "core/recommend/candidates.h"
#include "core/recommend/screening.h"

namespace packscope {
namespace {

// A descriptor's speed is a rough guess, so a bound made from it allows for this much more.
constexpr double roughSpeedSlack = 3;

// The share of the budget by which each stage ends.
struct Deadlines {
  double codecs, filterProbes, filters, leadersAgain, finalists, chunkSizes, extras;
};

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

class Search {
 public:
  Search(const SearchRequest& request, const std::function<void(const Progress&)>& onProgress,
         const std::stop_token& stop)
      : request_(request),
        question_(request.question),
        route_(question_.modelled()),
        onProgress_(onProgress),
        stop_(stop),
        sample_(screeningSample(request.dataset)),
        usualChunk_(
            fixedChunkOf(request).value_or(question_.goal == Goal::Download ? MiB : defaultTransferChunk)) {}

  Recommendation run() {
    screenCodecs();
    timeStoredMethod();
    for (const Scored& scored : screened_) plainRanking_.push_back(scored.row.spec);
    if (request_.specs.empty()) screenFilters();
    dropThoseThatOnlyStore();
    screenLeadersAgain();
    measureFinalists();
    tryBounds();
    trySteps();
    searchChunkSizes();
    raceLeaders();
    for (const Lane& lane : finalists_) {
      found_.rows.push_back(*lane.row);
      std::ranges::move(store_.rowsOf(planScaling({*lane.row}, route_.threads)),
                        std::back_inserter(found_.rows));
    }
    std::erase_if(found_.rows, std::not_fn(canSimulate));
    noteUntried();
    return {question_, found_, Study(workloads_, found_.rawChunkBytes, finalists_)};
  }

 private:
  Seconds elapsed() const { return Clock::now() - start_; }

  std::vector<Spec> losslessSpecs() const {
    std::vector<Spec> specs;
    for (const RowKey& key : planBounds(planRows({sample_}, request_.specs, 0), {}))
      specs.push_back(key.spec);
    return specs;
  }

  double rawSeconds(uint64_t chunkBytes, const Route& route) {
    const Workload& workload = *workloads_.at(chunkBytes);
    return simulateRemote(workload, rawCoding(workload), route, {.mayTakeExcerpt = true});
  }

  // The sizes that cut the data in another way than the usual one, and than each other.
  std::vector<uint64_t> otherChunkSizes() const {
    if (fixedChunkOf(request_)) return {};
    const uint64_t largest = std::ranges::max(request_.dataset->messages, {}, &Message::bytes).bytes;
    std::vector<uint64_t> sizes;
    for (const uint64_t bytes : candidateChunkSizes) {
      if (bytes != usualChunk_ && std::min(bytes, usualChunk_) < largest) sizes.push_back(bytes);
      if (bytes >= largest) break;
    }
    return sizes;
  }

  // Raw gets its best chunk size too, so that no codec wins by chunk size alone.
  uint64_t bestRawChunk() {
    std::vector<uint64_t> sizes = otherChunkSizes();
    sizes.insert(sizes.begin(), usualChunk_);
    return std::ranges::min(sizes, {}, [this](uint64_t bytes) { return rawSeconds(bytes, route_); });
  }

  // Measures until `share` of the budget is spent, and returns the rows that came through.
  std::vector<Row> measureUntil(double share, const std::vector<RowKey>& keys, bool refine = false) {
    const Seconds left = request_.budget * share - elapsed();
    if (left.count() <= 0 || keys.empty()) return {};
    std::stop_source deadline;
    const std::stop_callback passOn(stop_, [&] { deadline.request_stop(); });
    const std::jthread timer([&](const std::stop_token& done) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_for(lock, done, std::min(left, Seconds(1e6)), [] { return false; });
      deadline.request_stop();
    });
    EngineSettings settings = request_.engine;
    settings.refineBudget = refine ? left : Seconds(0);
    const EngineListener listener{.onRow = [this](const Row& /*row*/) {
      if (onProgress_)
        onProgress_({Progress::Phase::Search, ++measurements_, 0, elapsed(),
                     std::max(request_.budget - elapsed(), Seconds(0))});
    }};
    measureInto(store_, keys, settings, listener, deadline.get_token());
    std::vector<Row> rows = store_.rowsOf(keys);
    for (const Row& row : rows) {
      const bool wasAskedFor = row.isLossy() || (row.spec.steps.spansMessages() && !request_.specs.empty());
      const bool isRefused =
          row.status == Status::Unsupported && wasAskedFor && row.chunkBytes == usualChunk_;
      if ((row.status == Status::Failed || isRefused) && !hasFailed(row)) found_.failed.push_back(row);
    }
    std::erase_if(rows, [this](const Row& row) { return !canSimulate(row) || hasFailed(row); });
    std::erase_if(screened_, [this](const Scored& scored) { return hasFailed(scored.row); });
    std::erase_if(finalists_, [this](const Lane& lane) { return hasFailed(*lane.row); });
    return rows;
  }

  // One failure, at any stage or chunk size, rules a configuration out.
  bool hasFailed(const Row& row) const {
    return std::ranges::any_of(found_.failed, [&](const Row& failed) { return failed.name() == row.name(); });
  }

  std::vector<RowKey> allowed(std::vector<RowKey> keys) const {
    std::erase_if(keys, [this](const RowKey& key) { return !question_.allows(key.with(request_.dataset)); });
    return keys;
  }

  void addScreened(std::vector<Row> rows) {
    for (Row& row : rows) {
      std::erase_if(screened_, [&](const Scored& old) { return old.row == row; });
      Result result = resultOf(row);
      result.onLink = {{projectedSeconds(row, thinned_, route_)}};
      screened_.push_back({std::move(row), result.onLink->seconds.median, question_.shortfallOf(result)});
    }
    std::ranges::stable_sort(screened_, {}, &Scored::rank);
  }

  void screen(double share, std::vector<Spec> specs) {
    std::erase_if(specs, [this](const Spec& spec) { return !tried_.insert(spec.text).second; });
    const std::vector<RowKey> keys = allowed(planRows({sample_}, specs, usualChunk_));
    addScreened(measureUntil(share, keys));
    found_.unreached += std::ranges::count(store_.rowsOf(keys), Status::Pending, &Row::status);
  }

  // No codec wins if compressing alone takes longer than sending raw, unless a rule forbids raw. The bound
  // is for a slower link, so that the answer can say how far down it holds.
  void screenCodecs() {
    std::vector<Spec> specs = losslessSpecs();
    std::erase_if(specs, [](const Spec& spec) { return spec.steps.spansMessages(); });
    if (request_.specs.empty()) specs = plainCandidates(request_.catalog);
    std::erase_if(specs, [this](const Spec& spec) {
      return allowed({{sample_, spec, usualChunk_}}).empty();
    });
    if (request_.specs.empty()) {
      const double bound = rawSeconds(
          usualChunk_, route_.withBandwidth(route_.link.bytesPerSecond / Recommendation::reachBelow));
      const auto seconds = [this](const Spec& spec) {
        return static_cast<double>(request_.dataset->measuredBytes) * route_.codecWeights.compress /
               (spec.codec->roughBytesPerSecond(spec.level) * roughSpeedSlack * route_.threads);
      };
      std::ranges::stable_sort(specs, {}, seconds);
      constexpr size_t fewest = 8;  // So that "none" is measured, and has a runner-up.
      while (specs.size() > fewest && question_.requirements.empty() && seconds(specs.back()) > bound)
        specs.pop_back();
    }
    if (specs.empty()) return;
    // The cheapest is measured whatever the budget.
    screen(HUGE_VAL, {std::ranges::max(specs, {}, [](const Spec& spec) {
             return spec.codec->roughBytesPerSecond(spec.level);
           })});
    screen(deadlines_.codecs, specs);
  }

  void timeStoredMethod() {
    const std::optional<Spec> spec = likeStoredMethod(*request_.dataset, request_.catalog);
    if (!spec) return;
    constexpr Seconds atMost(1);
    const double share = (elapsed() + std::min(atMost, request_.budget * 0.05)) / request_.budget;
    const std::vector<RowKey> keys = planRows({sample_}, {*spec}, usualChunk_);
    measureUntil(HUGE_VAL, keys);
    measureUntil(share, keys, true);
    if (const Row row = *store_.find(keys[0]); isMeasured(row.status)) found_.storedDecoding = row;
  }

  // Every filter goes on the best codec of each family, and the two best filters then on many codecs.
  void screenFilters() {
    const std::vector<Steps> candidates = candidateFilters(*request_.dataset);
    std::vector<Spec> plain;
    std::set<std::string> families;
    std::vector<Spec> probes;
    for (const Scored& scored : screened_) {
      const Spec& spec = scored.row.spec;
      if (!spec.codec->gainsFromFilters()) continue;
      plain.push_back(spec);
      if (!families.insert(spec.codec->family).second) continue;
      for (const Steps& filter : candidates) probes.push_back(spec.after(filter));
    }
    screen(deadlines_.filterProbes, probes);
    std::set<std::string> filters;
    std::vector<Spec> followUps;
    plain.resize(std::min<size_t>(plain.size(), 24));
    for (const Scored& scored : screened_) {
      const std::string& filter = scored.row.spec.steps.filter;
      if (filter.empty() || filters.size() == 2 || !filters.insert(filter).second) continue;
      for (const Spec& spec : plain) followUps.push_back(spec.after({.filter = filter}));
    }
    screen(deadlines_.filters, followUps);
  }

  // They can at best tie with raw. If nothing shrinks the data, default levels stay to show that.
  void dropThoseThatOnlyStore() {
    found_.screened = screened_.size();
    const auto shrinks = [](const Scored& scored) { return resultOf(scored.row).shrinks(); };
    const auto isDefault = [](const Scored& scored) {
      return scored.row.spec.level == scored.row.spec.codec->defaultLevel;
    };
    if (std::ranges::any_of(screened_, shrinks)) {
      std::erase_if(screened_, std::not_fn(shrinks));
    } else if (std::ranges::any_of(screened_, isDefault)) {
      std::erase_if(screened_, std::not_fn(isDefault));
    }
  }

  // One pass beside other jobs can take twice its time, which would cost a winner its place in the final.
  void screenLeadersAgain() {
    constexpr size_t leaders = 36;
    std::vector<RowKey> keys;
    for (size_t i = 0; i < std::min(screened_.size(), leaders); ++i) keys.push_back(screened_[i].row);
    if (screened_.size() > finalistCount())
      addScreened(
          measureUntil(std::min(deadlines_.leadersAgain, elapsed() / request_.budget + 0.15), keys, true));
  }

  size_t finalistCount() const { return request_.specs.empty() ? 12 : 32; }

  double shortfallOf(const Lane& lane) const {
    return question_.shortfallOf(resultOf(lane, request_.dataset));
  }

  void addFinalists(const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      if (row.contexts) continue;
      std::erase_if(finalists_, [&](const Lane& old) { return *old.row == row; });
      finalists_.push_back(workloads_.laneOf(row, store_.rowsOf(planScaling({row}, route_.threads))));
    }
    // Those that miss a rule by little stay in the race, since their speeds may yet turn out better.
    std::ranges::stable_sort(finalists_, {}, [this](const Lane& lane) {
      return std::pair(shortfallOf(lane) > 2, lane.seconds.median);
    });
  }

  // One pass over all the data, going by the sample.
  Seconds timeToMeasure(const Row& row) const {
    return Seconds(row.compressSeconds().median + row.decompressSeconds().median) *
           (static_cast<double>(request_.dataset->measuredBytes) /
            static_cast<double>(sample_->measuredBytes));
  }

  // As many as the time holds, of the most promising.
  void measureFinalists() {
    const Seconds left = request_.budget * deadlines_.finalists - elapsed();
    Seconds room = left * (request_.engine.jobs ? request_.engine.jobs : thisMachine().cores);
    std::vector<Row> rows = finalistsAmong(screened_, finalistCount(), question_, thinned_);
    if (rows.empty()) return;
    const auto toMeasure = [this](const Row& row) { return timeToMeasure(row); };
    const Row quickest = std::ranges::min(rows, {}, toMeasure);
    std::erase_if(rows, [&](const Row& row) {
      const bool fits = toMeasure(row) <= std::min({left, room, request_.engine.timeout});
      if (fits) room -= toMeasure(row);
      return !fits;
    });
    // The first is measured alone, while the other cores wait.
    const auto quick = std::ranges::find_if(rows, [&](const Row& row) { return toMeasure(row) < left / 8; });
    rows.insert(rows.begin(), quick == rows.end() ? quickest : Row(*quick));
    std::vector<Spec> specs;
    for (const RowKey& key : distinct(rows, &Row::key)) specs.push_back(key.spec);
    measureInFull(deadlines_.finalists, specs);
  }

  void noteUntried() {
    const auto measured = std::ranges::find_if(screened_, [this](const Scored& scored) {
      return store_.find(RowKey{request_.dataset, scored.row.spec, usualChunk_})->status != Status::Pending;
    });
    if (measured == screened_.end() || screened_[0].shortfall > 1) return;
    const double gain = 1 - screened_[0].seconds / measured->seconds;
    const Seconds needed =
        timeToMeasure(screened_[0].row) * 1.5 / (deadlines_.finalists - deadlines_.leadersAgain);
    if (gain > 0.02 && needed > request_.budget) found_.untried = {screened_[0].row.spec, gain, needed};
  }

  // For those that go straight to the final.
  double deadlineOfExtras() const {
    return std::clamp(elapsed() / request_.budget + 0.15, deadlines_.finalists + 0.04, deadlines_.extras);
  }

  // There is to be one finalist whatever the budget.
  void measureInFull(double share, const std::vector<Spec>& specs) {
    const std::vector<RowKey> keys = allowed(planRows({request_.dataset}, specs, usualChunk_));
    auto next = keys.begin();
    while (finalists_.empty() && next != keys.end()) addFinalists(measureUntil(HUGE_VAL, {*next++}));
    addFinalists(measureUntil(share, {next, keys.end()}));
  }

  // A sample's pieces have neither the items' ranges nor their shapes, so these go straight to the final. The
  // cheapest is measured whatever the budget.
  void tryBounds() {
    const std::vector<Spec> specs = request_.specs.empty() ? boundedSpecs(request_.catalog) : request_.specs;
    std::vector<RowKey> keys = planBounds(planRows({request_.dataset}, specs, usualChunk_), request_.bounds);
    std::erase_if(keys, [this](const RowKey& key) { return !key.isLossy() || !question_.allows(key); });
    if (keys.empty()) return;
    found_.screened += keys.size();
    addFinalists(measureUntil(HUGE_VAL, {std::ranges::max(keys, {}, [](const RowKey& key) {
                                return key.spec.codec->roughBytesPerSecond(key.spec.level);
                              })}));
    addFinalists(measureUntil(deadlineOfExtras(), keys));
  }

  // A sample's pieces tell nothing of these, so they go straight to the final.
  void trySteps() {
    std::vector<Spec> specs = losslessSpecs();
    std::erase_if(specs, [](const Spec& spec) { return !spec.steps.spansMessages(); });
    if (request_.specs.empty()) specs = steppedCandidates(*request_.dataset, usualChunk_, plainRanking_);
    found_.screened += specs.size();
    measureInFull(deadlineOfExtras(), specs);
  }

  void searchChunkSizes() {
    constexpr size_t leaders = 6;
    std::vector<RowKey> keys;
    for (size_t i = 0; i < std::min(finalists_.size(), leaders); ++i) {
      for (const uint64_t bytes : otherChunkSizes()) keys.push_back(finalists_[i].row->inChunksOf(bytes));
    }
    addFinalists(measureUntil(deadlines_.chunkSizes, keys));
  }

  // Each heat times those that could still be the fastest, the likeliest first.
  void raceLeaders() {
    for (const auto& [share, most] : {std::pair(0.8, 8U), std::pair(0.9, 5U), std::pair(0.97, 4U)}) {
      std::vector<RowKey> keys;
      std::map<std::string, size_t> chunkSizes;
      const auto leader = std::ranges::min_element(
          finalists_, {}, [this](const Lane& lane) { return std::max(shortfallOf(lane), 1.0); });
      for (const Lane& lane : finalists_) {
        // Where the surveys could not be repeated in the time, the attempt would only hold up the others.
        if (keys.size() < most && isTooCloseToCall(lane, *leader) && ++chunkSizes[lane.name()] <= 2 &&
            Seconds(lane.compressSeconds.median) < request_.budget * share - elapsed())
          keys.push_back(*lane.row);
      }
      std::ranges::move(planScaling(keys, route_.threads), std::back_inserter(keys));
      addFinalists(measureUntil(share, keys, true));
    }
  }

  const SearchRequest& request_;
  const Question& question_;
  Route route_;
  Deadlines deadlines_ = deadlinesFor(question_.goal);
  const std::function<void(const Progress&)>& onProgress_;
  const std::stop_token& stop_;
  Clock::time_point start_ = Clock::now();
  DatasetPtr sample_;
  uint64_t usualChunk_;
  Workloads workloads_{request_.dataset, route_, request_.workload};
  Workload thinned_ = thinned(*workloads_.at(usualChunk_));
  Findings found_{.dataset = request_.dataset, .rawChunkBytes = bestRawChunk()};
  ResultStore store_;
  std::set<std::string> tried_;
  std::vector<Scored> screened_;
  std::vector<Spec> plainRanking_;
  std::vector<Lane> finalists_;
  size_t measurements_ = 0;
};

}  // namespace

Recommendation recommend(const SearchRequest& request, const std::function<void(const Progress&)>& onProgress,
                         const std::stop_token& stop) {
  request.question.check();
  return Search(request, onProgress, stop).run();
}

}  // namespace packscope
