#include "core/recommend/search.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <set>
#include <thread>

#include "core/codecs/filter.h"
#include "core/codecs/presets.h"
#include "core/recommend/candidates.h"
#include "core/recommend/screening.h"

namespace packscope {
namespace {

// A descriptor's speed is a rough guess, so a bound made from it allows for this much more.
constexpr double roughSpeedSlack = 3;

struct Scored {
  Row row;
  double seconds;
};

class Search {
 public:
  Search(const SearchRequest& request, const std::function<void(const Progress&)>& onProgress,
         const std::stop_token& stop)
      : request_(request),
        route_(request.route),
        onProgress_(onProgress),
        stop_(stop),
        sample_(screeningSample(request.dataset)),
        usualChunk_(request.chunkBytes.value_or(defaultTransferChunk)) {}

  Recommendation run() {
    screenCodecs();
    for (const Scored& scored : screened_) plainRanking_.push_back(scored.row.spec);
    if (request_.specs.empty()) screenFilters();
    dropThoseThatOnlyStore();
    screenLeadersAgain();
    measureFinalists();
    tryBounds();
    trySteps();
    searchChunkSizes();
    raceLeaders();
    return {Study(workloads_, rawChunk_, finalists_), screenedCount_, failed_};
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
    if (request_.chunkBytes) return {};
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
      if ((row.status == Status::Failed || isRefused) && !hasFailed(row)) failed_.push_back(row);
    }
    std::erase_if(rows, [this](const Row& row) { return !canSimulate(row) || hasFailed(row); });
    std::erase_if(screened_, [this](const Scored& scored) { return hasFailed(scored.row); });
    std::erase_if(finalists_, [this](const Lane& lane) { return hasFailed(*lane.row); });
    return rows;
  }

  // One failure, at any stage or chunk size, rules a configuration out.
  bool hasFailed(const Row& row) const {
    return std::ranges::any_of(failed_, [&](const Row& failed) { return failed.name() == row.name(); });
  }

  void addScreened(std::vector<Row> rows) {
    for (Row& row : rows) {
      std::erase_if(screened_, [&](const Scored& old) { return old.row == row; });
      const double seconds = projectedSeconds(row, thinned_, route_);
      screened_.push_back({std::move(row), seconds});
    }
    std::ranges::stable_sort(screened_, {}, &Scored::seconds);
  }

  void screen(double share, std::vector<Spec> specs) {
    std::erase_if(specs, [this](const Spec& spec) { return !tried_.insert(spec.text).second; });
    addScreened(measureUntil(share, planRows({sample_}, specs, usualChunk_)));
  }

  // No codec wins if compressing alone takes longer than sending raw. The bound is for a slower link,
  // so that the answer can say how far down it holds.
  void screenCodecs() {
    std::vector<Spec> specs = losslessSpecs();
    std::erase_if(specs, [](const Spec& spec) { return spec.steps.spansMessages(); });
    if (request_.specs.empty()) {
      specs = plainCandidates(request_.catalog);
      const double bound = rawSeconds(
          usualChunk_, route_.withBandwidth(route_.link.bytesPerSecond / Recommendation::reachBelow));
      const auto seconds = [this](const Spec& spec) {
        return static_cast<double>(request_.dataset->measuredBytes) /
               (spec.codec->roughBytesPerSecond(spec.level) * roughSpeedSlack * route_.threads);
      };
      std::ranges::stable_sort(specs, {}, seconds);
      constexpr size_t fewest = 8;  // So that "none" is measured, and has a runner-up.
      while (specs.size() > fewest && seconds(specs.back()) > bound) specs.pop_back();
    }
    if (specs.empty()) return;
    // The cheapest is measured whatever the budget.
    screen(HUGE_VAL, {std::ranges::max(specs, {}, [](const Spec& spec) {
             return spec.codec->roughBytesPerSecond(spec.level);
           })});
    screen(0.2, specs);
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
    screen(0.28, probes);
    std::set<std::string> filters;
    std::vector<Spec> followUps;
    plain.resize(std::min<size_t>(plain.size(), 24));
    for (const Scored& scored : screened_) {
      const std::string& filter = scored.row.spec.steps.filter;
      if (filter.empty() || filters.size() == 2 || !filters.insert(filter).second) continue;
      for (const Spec& spec : plain) followUps.push_back(spec.after({.filter = filter}));
    }
    screen(0.35, followUps);
  }

  // They can at best tie with raw. If nothing shrinks the data, default levels stay to show that.
  void dropThoseThatOnlyStore() {
    screenedCount_ = screened_.size();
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
      addScreened(measureUntil(std::min(0.47, elapsed() / request_.budget + 0.15), keys, true));
  }

  size_t finalistCount() const { return request_.specs.empty() ? 12 : 32; }

  void addFinalists(const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      if (row.contexts) continue;
      std::erase_if(finalists_, [&](const Lane& old) { return *old.row == row; });
      finalists_.push_back(workloads_.laneOf(row, store_.rowsOf(planScaling({row}, route_.threads))));
    }
    std::ranges::stable_sort(finalists_, {}, [](const Lane& lane) { return lane.seconds.median; });
  }

  // The best here, and the best on slower and faster links, which mark where the answer ends.
  void measureFinalists() {
    std::vector<Spec> specs;
    std::set<std::string> chosen;
    const auto choose = [&](const Scored& scored) {
      if (chosen.insert(scored.row.spec.text).second) specs.push_back(scored.row.spec);
    };
    for (size_t i = 0; i < std::min(screened_.size(), finalistCount()); ++i) choose(screened_[i]);
    if (specs.empty()) return;
    for (const double factor : {1 / Recommendation::reachBelow, 0.5, 2.0, 4.0, 16.0}) {
      const Route other = route_.withBandwidth(route_.link.bytesPerSecond * factor);
      std::vector<double> seconds;
      for (const Scored& scored : screened_) seconds.push_back(projectedSeconds(scored.row, thinned_, other));
      choose(screened_[std::ranges::min_element(seconds) - seconds.begin()]);
    }
    measureInFull(0.56, specs);
  }

  // There is to be one finalist whatever the budget.
  void measureInFull(double share, const std::vector<Spec>& specs) {
    auto next = specs.begin();
    while (finalists_.empty() && next != specs.end())
      addFinalists(measureUntil(HUGE_VAL, planRows({request_.dataset}, {*next++}, usualChunk_)));
    addFinalists(measureUntil(share, planRows({request_.dataset}, {next, specs.end()}, usualChunk_)));
  }

  // A sample's pieces have neither the items' ranges nor their shapes, so these go straight to the final. The
  // cheapest is measured whatever the budget.
  void tryBounds() {
    const std::vector<Spec> specs = request_.specs.empty() ? boundedSpecs(request_.catalog) : request_.specs;
    std::vector<RowKey> keys = planBounds(planRows({request_.dataset}, specs, usualChunk_), request_.bounds);
    std::erase_if(keys, std::not_fn(&RowKey::isLossy));
    if (keys.empty()) return;
    screenedCount_ += keys.size();
    addFinalists(measureUntil(HUGE_VAL, {std::ranges::max(keys, {}, [](const RowKey& key) {
                                return key.spec.codec->roughBytesPerSecond(key.spec.level);
                              })}));
    addFinalists(measureUntil(std::clamp(elapsed() / request_.budget + 0.15, 0.6, 0.75), keys));
  }

  // A sample's pieces tell nothing of these, so they go straight to the final.
  void trySteps() {
    std::vector<Spec> specs = losslessSpecs();
    std::erase_if(specs, [](const Spec& spec) { return !spec.steps.spansMessages(); });
    if (request_.specs.empty()) specs = steppedCandidates(*request_.dataset, usualChunk_, plainRanking_);
    screenedCount_ += specs.size();
    measureInFull(std::clamp(elapsed() / request_.budget + 0.15, 0.6, 0.75), specs);
  }

  void searchChunkSizes() {
    constexpr size_t leaders = 6;
    std::vector<RowKey> keys;
    for (size_t i = 0; i < std::min(finalists_.size(), leaders); ++i) {
      for (const uint64_t bytes : otherChunkSizes()) keys.push_back(finalists_[i].row->inChunksOf(bytes));
    }
    addFinalists(measureUntil(0.63, keys));
  }

  // Each heat times those that could still be the fastest, the likeliest first.
  void raceLeaders() {
    for (const auto& [share, most] : {std::pair(0.8, 8U), std::pair(0.9, 5U), std::pair(0.97, 4U)}) {
      std::vector<RowKey> keys;
      std::map<std::string, size_t> chunkSizes;
      for (const Lane& lane : finalists_) {
        if (keys.size() < most && isTooCloseToCall(lane, finalists_[0]) && ++chunkSizes[lane.name()] <= 2)
          keys.push_back(*lane.row);
      }
      std::ranges::move(planScaling(keys, route_.threads), std::back_inserter(keys));
      addFinalists(measureUntil(share, keys, true));
    }
  }

  const SearchRequest& request_;
  const Route& route_;
  const std::function<void(const Progress&)>& onProgress_;
  const std::stop_token& stop_;
  Clock::time_point start_ = Clock::now();
  DatasetPtr sample_;
  uint64_t usualChunk_;
  Workloads workloads_{request_.dataset, route_, request_.workload};
  Workload thinned_ = thinned(*workloads_.at(usualChunk_));
  uint64_t rawChunk_ = bestRawChunk();
  ResultStore store_;
  std::set<std::string> tried_;
  std::vector<Scored> screened_;
  std::vector<Spec> plainRanking_;
  size_t screenedCount_ = 0;
  std::vector<Lane> finalists_;
  std::vector<Row> failed_;
  size_t measurements_ = 0;
};

}  // namespace

Recommendation recommend(const SearchRequest& request, const std::function<void(const Progress&)>& onProgress,
                         const std::stop_token& stop) {
  return Search(request, onProgress, stop).run();
}

}  // namespace packscope
