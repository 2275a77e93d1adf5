#include "core/recommend/search.h"

#include <numeric>

#include "core/recommend/candidates.h"
#include "core/recommend/promise.h"
#include "core/recommend/screening.h"

namespace packscope {
namespace {

// The second half of a search: a few configurations on all the data.
class Final {
 public:
  explicit Final(Trials& trials) : trials_(trials), request_(trials.request), screening_(trials) {}

  Recommendation run() {
    // Within a bound they mostly win, so they come first.
    if (request_.question.format) tryRounding();
    measureFinalists();
    // The slowest codecs seldom win a transfer, whose time is better spent on chunk sizes.
    if (request_.question.goal != Goal::Transfer &&
        screening_.goOnUntil(std::midpoint(trials_.shareSpent(), deadlines_.finalists)))
      measureFinalists();
    tryBounds();
    trySteps();
    admitKnownRows();
    searchChunkSizes();
    raceLeaders();
    screening_.reportTo(found_);
    found_.failed = trials_.failed();
    for (const Lane& lane : finalists_) {
      found_.rows.push_back(*lane.row);
      std::ranges::copy_if(trials_.scalingOf(*lane.row), std::back_inserter(found_.rows), canSimulate);
    }
    while (true) {
      Recommendation answer{request_.question, found_,
                            Study(trials_.workloads, found_.rawChunkBytes, finalists_)};
      if (!answer.hasAnswer() || !confirm(answer.best())) return answer;
    }
  }

 private:
  // A sample can be a tenth off, so the size that is promised is measured on all of the input, or on as much
  // as the budget holds once more. Returns whether that gave a figure.
  bool confirm(const Lane& best) {
    const Question& question = request_.question;
    const Dataset& sample = *request_.dataset;
    if (!best.row || !canPromise(question, sample) || found_.confirmationOf(best)) return false;
    constexpr double deadline = 2;
    const auto bySample = static_cast<double>(promisedBytesOf(question, sample, best.row));
    const auto note = [&](uint64_t bytes, bool isOfAll) {
      found_.confirmed.push_back({best.name(), bytes, static_cast<double>(bytes) / bySample, isOfAll});
      return true;
    };
    if (sample.rewriting->isForApply()) {
      const std::optional<FilePlan::Total> total = trials_.planUntil(deadline, *best.row);
      return total && note(total->bytes, total->intervalBytes == 0);
    }
    if (!more_ && sample.isSample()) {
      const double passes = 0.7 * trials_.timeUntil(deadline).count() /
                            (best.compressSeconds.median + best.decompressSeconds.median);
      more_ = trials_.moreOfInput(passes * static_cast<double>(sample.measuredBytes));
    }
    if (!more_) return false;
    const std::vector<Row> rows = trials_.measureUntil(deadline, {best.row->with(more_)});
    return !rows.empty() && note(promisedBytesOf(question, *more_, rows[0]), !more_->isSample());
  }

  // The sizes that cut the data in another way than the usual one, and than each other.
  std::vector<uint64_t> otherChunkSizes() const {
    if (trials_.fixedChunk) return {};
    const uint64_t largest = std::ranges::max(request_.dataset->messages, {}, &Message::bytes).bytes;
    std::vector<uint64_t> sizes;
    for (const uint64_t bytes : candidateChunkSizes) {
      if (bytes != trials_.usualChunk && std::min(bytes, trials_.usualChunk) < largest)
        sizes.push_back(bytes);
      if (bytes >= largest) break;
    }
    return sizes;
  }

  // Raw gets its best chunk size too, so that no codec wins by chunk size alone.
  uint64_t bestRawChunk() const {
    std::vector<uint64_t> sizes = otherChunkSizes();
    sizes.insert(sizes.begin(), trials_.usualChunk);
    return std::ranges::min(sizes, {},
                            [this](uint64_t bytes) { return trials_.rawSeconds(bytes, trials_.route); });
  }

  double shortfallOf(const Lane& lane) const {
    return std::max(request_.question.shortfallOf(resultOf(lane, request_.dataset)), 1.0);
  }

  void measureUntil(double share, const std::vector<RowKey>& keys, bool refine = false) {
    for (const Row& row : trials_.measureUntil(share, keys, refine)) {
      if (row.contexts) continue;
      std::erase_if(finalists_, [&](const Lane& old) { return *old.row == row; });
      finalists_.push_back(trials_.workloads.laneOf(row, trials_.scalingOf(row)));
    }
    std::erase_if(finalists_, [this](const Lane& lane) { return trials_.hasFailed(*lane.row); });
    // One that misses a rule by little stays in the race, since its speeds may yet turn out better.
    std::ranges::stable_sort(finalists_, {}, [this](const Lane& lane) {
      return std::pair(shortfallOf(lane) > 2, lane.seconds.median);
    });
  }

  void measureBestUntil(double share, const std::vector<RowKey>& keys) {
    measureUntil(share, screening_.bestOf(share, keys));
  }

  bool hasLosslessFinalist() const { return !std::ranges::all_of(finalists_, &Lane::isLossy); }

  // There is to be one lossless finalist whatever the budget.
  void measureInFull(double share, const std::vector<Spec>& specs) {
    const std::vector<RowKey> keys = trials_.plan(specs);
    auto next = keys.begin();
    while (!hasLosslessFinalist() && next != keys.end()) measureUntil(HUGE_VAL, {*next++});
    measureUntil(share, {next, keys.end()});
  }

  // As many of the most promising as the time holds.
  void measureFinalists() {
    std::vector<Row> rows = screening_.finalists();
    std::erase_if(
        rows, [this](const Row& row) { return std::ranges::count(finalists_, row.name(), &Lane::name) > 0; });
    if (rows.empty()) return;
    const Seconds left = trials_.timeUntil(deadlines_.finalists);
    if (!hasLosslessFinalist()) {
      // The other cores wait for the first.
      auto first = std::ranges::find_if(rows, [&](const Row& row) { return timeToMeasure(row) < left / 8; });
      if (first == rows.end()) first = std::ranges::min_element(rows, {}, timeToMeasure);
      std::rotate(rows.begin(), first, first + 1);
    }
    Seconds room = left * (request_.engine.jobs ? request_.engine.jobs : request_.dataset->machine().cores);
    std::vector<Spec> specs;
    for (const Row& row : rows) {
      const bool fits = timeToMeasure(row) <= std::min({left, room, request_.engine.timeout});
      if (!fits && (!specs.empty() || hasLosslessFinalist())) continue;
      room -= timeToMeasure(row);
      specs.push_back(row.spec);
    }
    measureInFull(deadlines_.finalists, specs);
  }

  double deadlineOfExtras() const {
    return std::clamp(trials_.shareSpent() + 0.15, deadlines_.finalists + 0.04, deadlines_.extras);
  }

  // Those that are still to be measured, the quickest first.
  std::vector<RowKey> lossyKeysOf(const std::vector<Spec>& specs) {
    std::vector<RowKey> keys =
        planBounds(planRows({request_.dataset}, specs, trials_.usualChunk), request_.bounds);
    std::erase_if(keys, [this](const RowKey& key) {
      return !key.isLossy() || !request_.question.allows(key) || !triedLossy_.insert(key.canonical()).second;
    });
    std::ranges::stable_sort(keys, std::greater(), [](const RowKey& key) {
      return key.spec.codec->roughBytesPerSecond(key.spec.level);
    });
    found_.screened += keys.size();
    return keys;
  }

  // The cheapest is measured whatever the budget.
  void tryBounds() {
    const std::vector<RowKey> keys = lossyKeysOf(
        request_.specs.empty() ? boundedCandidates(request_.catalog, request_.question.format.has_value())
                               : request_.specs);
    if (keys.empty()) return;
    measureUntil(HUGE_VAL, {keys[0]});
    measureBestUntil(deadlineOfExtras(), keys);
  }

  // Rounded values need nothing of a reader. Every codec gets its default level, and the best then their
  // others.
  void tryRounding() {
    if (request_.bounds.empty()) return;
    std::vector<Spec> specs;
    for (const Spec& spec : request_.specs)
      specs.push_back(spec.takesBound() ? spec : parseSpecs("round+" + spec.text, request_.catalog)[0]);
    const std::vector<Spec> plain = request_.specs.empty()
                                        ? plainCandidates(request_.catalog, request_.question.format)
                                        : std::vector<Spec>();
    const auto those = [&](const auto& isWanted) {
      std::vector<Spec> some;
      std::ranges::copy_if(plain, std::back_inserter(some), isWanted);
      return some;
    };
    if (request_.specs.empty())
      specs =
          roundingCandidates(those([](const Spec& spec) { return spec.level == spec.codec->defaultLevel; }));
    std::vector<RowKey> keys = lossyKeysOf(specs);
    if (keys.empty()) return;
    // One is measured whatever the budget, and by choice with the codec that every format has.
    const auto common =
        std::ranges::find(keys, "zlib", [](const RowKey& key) { return key.spec.codec->name; });
    measureUntil(HUGE_VAL, {common == keys.end() ? keys[0] : *common});
    measureBestUntil(trials_.shareSpent() + 0.18, keys);

    constexpr size_t leaders = 4;
    specs.clear();
    for (const Lane& lane : std::span(finalists_).first(std::min(finalists_.size(), leaders))) {
      const Spec& leader = lane.row->spec;
      for (const Spec& spec :
           those([&](const Spec& other) { return other.codec == leader.codec && other.level > 0; }))
        specs.push_back(spec.after(leader.steps));
    }
    measureBestUntil(trials_.shareSpent() + 0.18, lossyKeysOf(specs));
  }

  // An excerpt tells too little of these, so they go straight to the final.
  void trySteps() {
    const std::vector<Spec> specs =
        request_.specs.empty() ? steppedCandidates(trials_.promisingSteps(), screening_.plainRanking())
                               : trials_.askedSpecs(true);
    found_.screened += trials_.plan(specs).size();
    measureInFull(deadlineOfExtras(), specs);
  }

  // They cost no time, and without them a hurried search could advise worse than the chart beside it shows.
  void admitKnownRows() {
    std::vector<RowKey> keys;
    for (const Row& row : request_.known) {
      if (hasExactSize(row.status) && !row.contexts && !row.spec.isPlainCopy() &&
          request_.question.allows(row) &&
          (!row.isLossy() || std::ranges::count(request_.bounds, row.bound) > 0) &&
          row.chunkBytes == trials_.fixedChunk.value_or(row.chunkBytes))
        keys.push_back(row);
    }
    measureUntil(0, keys);
  }

  void searchChunkSizes() {
    constexpr size_t leaders = 6;
    std::vector<RowKey> keys;
    for (size_t i = 0; i < std::min(finalists_.size(), leaders); ++i) {
      for (const uint64_t bytes : otherChunkSizes()) keys.push_back(finalists_[i].row->inChunksOf(bytes));
    }
    measureUntil(std::max(deadlines_.chunkSizes, trials_.shareSpent() + 0.05), keys);
  }

  // Each heat times those that could still be the best and have time for a pass, the likeliest first.
  void raceLeaders() {
    for (const auto& [share, most] : {std::pair(0.8, 8U), std::pair(0.9, 5U), std::pair(0.97, 4U)}) {
      const auto leader =
          std::ranges::min_element(finalists_, {}, [this](const Lane& lane) { return shortfallOf(lane); });
      std::vector<RowKey> keys;
      std::map<std::string, size_t> chunkSizes;
      for (const Lane& lane : finalists_) {
        if (keys.size() < most && isTooCloseToCall(lane, *leader) && ++chunkSizes[lane.name()] <= 2 &&
            Seconds(lane.compressSeconds.median) < trials_.timeUntil(share))
          keys.push_back(*lane.row);
      }
      std::ranges::move(planScaling(keys, trials_.route.threads), std::back_inserter(keys));
      measureUntil(share, keys, true);
    }
  }

  Trials& trials_;
  const SearchRequest& request_;
  const Deadlines& deadlines_ = trials_.deadlines;
  Findings found_{.dataset = request_.dataset, .rawChunkBytes = bestRawChunk()};
  Screening screening_;
  std::vector<Lane> finalists_;
  std::set<RowKey> triedLossy_;
  DatasetPtr more_;
};

}  // namespace

SearchRecord SearchRecord::with(const DatasetPtr& same) const {
  return {{.dataset = same,
           .catalog = {},
           .question = request.question,
           .budget = request.budget,
           .bounds = request.bounds},
          findings.with(same)};
}

bool SearchRecord::isForOtherFigures(Question question, const std::vector<ErrorBound>& bounds) const {
  question.route.volumeBytes = request.question.route.volumeBytes;
  question.route.link.source = request.question.route.link.source;  // No run keeps it.
  return question != request.question || (request.dataset->hasFloats() && bounds != request.bounds);
}

Recommendation recommend(const SearchRequest& request, const std::function<void(const Progress&)>& onProgress,
                         const std::stop_token& stop) {
  request.question.check();
  Trials trials(request, onProgress, stop);
  return Final(trials).run();
}

}  // namespace packscope
