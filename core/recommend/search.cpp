#include "core/recommend/search.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <set>
#include <thread>

#include "core/codecs/filter.h"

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

void sortBest(std::vector<Scored>& scored) { std::ranges::stable_sort(scored, {}, &Scored::seconds); }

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
    if (request_.specs.empty()) screenFilters();
    measureFinalists();
    if (!request_.chunkBytes) searchChunkSizes();
    refineLeaders();
    std::vector<Row> rows;
    for (const Scored& finalist : finalists_) rows.push_back(finalist.row);
    return {Study(request_.dataset, rawChunk(), rows, route_, request_.workload), screened_.size()};
  }

 private:
  Seconds elapsed() const { return Clock::now() - start_; }

  double rawSeconds(uint64_t chunkBytes, const Route& route) {
    return simulateRemote(*workloads_.at(chunkBytes), rawCoding(*workloads_.at(chunkBytes)), route);
  }

  // Raw gets its best chunk size too, so that no codec wins by chunk size alone.
  uint64_t rawChunk() {
    if (request_.chunkBytes) return *request_.chunkBytes;
    return std::ranges::min(candidateChunkSizes, {},
                            [this](uint64_t bytes) { return rawSeconds(bytes, route_); });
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
    std::erase_if(rows, [](const Row& row) { return !canSimulate(row); });
    return rows;
  }

  void screen(double share, std::vector<Spec> specs) {
    std::erase_if(specs, [this](const Spec& spec) { return !tried_.insert(spec.text).second; });
    for (Row& row : measureUntil(share, planRows({sample_}, specs, usualChunk_))) {
      const double seconds = projectedSeconds(row, *workloads_.at(usualChunk_), route_);
      screened_.push_back({std::move(row), seconds});
    }
    sortBest(screened_);
  }

  // No codec wins if compressing alone takes longer than sending raw. The bound is for a slower link,
  // so that the answer can say how far down it holds.
  void screenCodecs() {
    std::vector<Spec> specs = request_.specs;
    if (specs.empty()) {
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
    // The cheapest is measured whatever the budget.
    screen(HUGE_VAL, {std::ranges::max(specs, {}, [](const Spec& spec) {
             return spec.codec->roughBytesPerSecond(spec.level);
           })});
    screen(0.25, specs);
  }

  // Every filter goes on the best codec of each family, and the two best filters then on many codecs.
  void screenFilters() {
    std::vector<Spec> plain;
    std::set<std::string> families;
    std::vector<Spec> probes;
    for (const Scored& scored : screened_) {
      const Spec& spec = scored.row.spec;
      if (!spec.codec->gainsFromFilters()) continue;
      plain.push_back(spec);
      if (!families.insert(spec.codec->family).second) continue;
      for (const Filter& filter : allFilters()) probes.push_back(spec.withFilter(filter.name));
    }
    screen(0.37, probes);
    std::set<std::string> filters;
    std::vector<Spec> followUps;
    plain.resize(std::min<size_t>(plain.size(), 24));
    for (const Scored& scored : screened_) {
      const std::string& filter = scored.row.spec.filter;
      if (filter.empty() || filters.size() == 2 || !filters.insert(filter).second) continue;
      for (const Spec& spec : plain) followUps.push_back(spec.withFilter(filter));
    }
    screen(0.48, followUps);
  }

  void addFinalists(const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      std::erase_if(finalists_, [&](const Scored& old) { return old.row == row; });
      finalists_.push_back({row, workloads_.laneOf(row).seconds.median});
    }
    sortBest(finalists_);
  }

  // The best here, and the best on slower and faster links, which mark where the answer ends.
  void measureFinalists() {
    std::vector<Spec> specs;
    std::set<std::string> chosen;
    const auto choose = [&](const Scored& scored) {
      if (chosen.insert(scored.row.spec.text).second) specs.push_back(scored.row.spec);
    };
    for (size_t i = 0; i < std::min<size_t>(screened_.size(), request_.specs.empty() ? 8 : 32); ++i)
      choose(screened_[i]);
    if (specs.empty()) return;
    for (const double factor : {1 / Recommendation::reachBelow, 0.5, 2.0, 4.0, 16.0}) {
      const Route other = route_.withBandwidth(route_.link.bytesPerSecond * factor);
      std::vector<double> seconds;
      for (const Scored& scored : screened_)
        seconds.push_back(projectedSeconds(scored.row, *workloads_.at(usualChunk_), other));
      choose(screened_[std::ranges::min_element(seconds) - seconds.begin()]);
    }
    addFinalists(measureUntil(HUGE_VAL, planRows({request_.dataset}, {specs[0]}, usualChunk_)));
    addFinalists(
        measureUntil(0.65, planRows({request_.dataset}, {specs.begin() + 1, specs.end()}, usualChunk_)));
  }

  void searchChunkSizes() {
    const uint64_t largest = std::ranges::max(request_.dataset->messages, {}, &Message::bytes).bytes;
    const std::vector<Scored> leaders(finalists_.begin(),
                                      finalists_.begin() + std::min<ptrdiff_t>(std::ssize(finalists_), 4));
    for (const Scored& leader : leaders) {
      std::vector<RowKey> rows;
      for (const uint64_t bytes : candidateChunkSizes) {
        const bool sameAsUsual = bytes == usualChunk_ || std::min(bytes, usualChunk_) >= largest;
        if (!sameAsUsual) rows.push_back(leader.row.inChunksOf(bytes));
        if (bytes >= largest) break;
      }
      addFinalists(measureUntil(0.8, rows));
    }
  }

  // Refining can reorder them, so it goes on until those in front have all been timed alone.
  void refineLeaders() {
    constexpr size_t leaders = 4;
    for (double share : {0.88, 0.93, 0.97}) {
      std::vector<RowKey> rows;
      for (size_t i = 0; i < std::min(finalists_.size(), leaders); ++i) rows.push_back(finalists_[i].row);
      addFinalists(measureUntil(share, rows, true));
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
  ResultStore store_;
  std::set<std::string> tried_;
  std::vector<Scored> screened_;
  std::vector<Scored> finalists_;
  size_t measurements_ = 0;
};

}  // namespace

Recommendation recommend(const SearchRequest& request, const std::function<void(const Progress&)>& onProgress,
                         const std::stop_token& stop) {
  return Search(request, onProgress, stop).run();
}

}  // namespace packscope
