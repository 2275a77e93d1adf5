#include "core/recommend/screening.h"

#include "core/recommend/as_stored.h"
#include "core/recommend/candidates.h"
#include "core/recommend/projection.h"

namespace packscope {

Screening::Screening(Trials& trials)
    : trials_(trials), request_(trials.request), thinned_(thinned(*trials.workloads.at(trials.usualChunk))) {
  screenCodecs();
  timeStoredMethod();
  for (const Scored& scored : screened_) plainRanking_.push_back(scored.row.spec);
  if (request_.specs.empty()) screenFilters();
  dropThoseThatOnlyStore();
  screenLeadersAgain();
}

Screening::Scored Screening::scored(Row row) const {
  Result result = resultOf(row);
  const double seconds = projectedSeconds(row, thinned_, trials_.route);
  result.onLink = {{seconds}};
  return {std::move(row), seconds, request_.question.shortfallOf(result)};
}

void Screening::add(std::vector<Row> rows) {
  for (Row& row : rows) {
    std::erase_if(screened_, [&](const Scored& old) { return old.row == row; });
    screened_.push_back(scored(std::move(row)));
  }
  std::erase_if(screened_, [this](const Scored& scored) { return trials_.hasFailed(scored.row); });
  std::ranges::stable_sort(screened_, {}, &Scored::rank);
}

void Screening::screen(double share, const std::vector<RowKey>& keys) {
  std::vector<RowKey> fresh;
  std::ranges::copy_if(keys, std::back_inserter(fresh),
                       [this](const RowKey& key) { return tried_.insert(key).second; });
  add(trials_.estimateUntil(share, fresh));
}

// No codec wins if compressing alone takes longer than sending raw, unless a rule forbids raw. The bound is
// for a slower link, so that the answer can say how far down it holds.
void Screening::screenCodecs() {
  const bool isOpen = request_.specs.empty();
  std::vector<RowKey> keys = trials_.plan(isOpen ? plainCandidates(request_.catalog, request_.question.format)
                                                 : trials_.askedSpecs(false));
  if (keys.empty()) return;
  const auto roughSpeed = [](const RowKey& key) {
    return key.spec.codec->roughBytesPerSecond(key.spec.level);
  };
  std::ranges::stable_sort(keys, std::greater(), roughSpeed);
  if (isOpen && request_.question.requirements.empty()) {
    constexpr double slack = 3;   // A descriptor's speed is a rough guess.
    constexpr size_t fewest = 8;  // So that "none" is measured, and has a runner-up.
    const Route& route = trials_.route;
    const double bound = trials_.rawSeconds(
        trials_.usualChunk, route.withBandwidth(route.link.bytesPerSecond / Recommendation::reachBelow));
    const double work = static_cast<double>(request_.dataset->measuredBytes) * route.codecWeights.compress;
    while (keys.size() > fewest && work / (roughSpeed(keys.back()) * slack * route.threads) > bound)
      keys.pop_back();
  }
  // One is measured whatever the budget: the cheapest at its default level, since a lower one may only store.
  const auto usual = std::ranges::find_if(
      keys, [](const RowKey& key) { return key.spec.level == key.spec.codec->defaultLevel; });
  screen(trials_.deadlines.codecs, keys);
  if (screened_.empty()) add(trials_.measureUntil(HUGE_VAL, {usual == keys.end() ? keys[0] : *usual}));
}

void Screening::timeStoredMethod() {
  const std::optional<Spec> spec = likeStoredMethod(*request_.dataset, request_.catalog);
  if (spec) {
    const std::vector<RowKey> keys = planRows({request_.dataset}, {*spec}, trials_.usualChunk);
    for (const Row& row :
         trials_.estimateUntil(trials_.shareSpent() + Seconds(0.3) / request_.budget, keys, true))
      storedDecoding_ = {row.decompressSeconds().median / static_cast<double>(row.dataset->measuredBytes),
                         spec};
  }
  if (storedDecoding_) return;
  if (const auto secondsPerByte = readersSecondsPerByte(*request_.dataset, trials_.stop()))
    storedDecoding_ = Findings::StoredDecoding{*secondsPerByte};
}

// Every filter goes on the best codec of each family, and the two best filters then on many codecs.
void Screening::screenFilters() {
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
  screen(trials_.deadlines.filterProbes, trials_.plan(probes));
  std::set<std::string> filters;
  std::vector<Spec> followUps;
  plain.resize(std::min<size_t>(plain.size(), 24));
  for (const Scored& scored : screened_) {
    const std::string& filter = scored.row.spec.steps.filter;
    if (filter.empty() || filters.size() == 2 || !filters.insert(filter).second) continue;
    for (const Spec& spec : plain) followUps.push_back(spec.after({.filter = filter}));
  }
  screen(trials_.deadlines.filters, trials_.plan(followUps));
}

// They can at best tie with raw. If nothing shrinks the data, default levels stay to show that.
void Screening::dropThoseThatOnlyStore() {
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

// One pass on a small excerpt and beside other jobs is rough, which would cost a winner its place in the
// final. Those that could be the best get larger excerpts or, once they have their sizes, more samples.
void Screening::screenLeadersAgain() {
  if (screened_.size() <= finalistCount()) return;
  std::vector<Scored> leaders = screened_;
  std::ranges::stable_sort(leaders, {}, [](const Scored& one) {
    return std::pair(one.rank().first, one.seconds / (1 + one.row.sizeInterval));
  });
  constexpr size_t most = 36;
  std::vector<RowKey> keys;
  for (size_t i = 0; i < std::min(leaders.size(), most); ++i) keys.push_back(leaders[i].row);
  add(trials_.estimateUntil(std::min(trials_.deadlines.leadersAgain, trials_.shareSpent() + 0.15), keys,
                            true));
}

std::vector<RowKey> Screening::bestOf(double share, const std::vector<RowKey>& keys) {
  std::vector<Scored> ranked;
  for (Row& row : trials_.estimateUntil(std::lerp(trials_.shareSpent(), share, 0.33), keys))
    ranked.push_back(scored(std::move(row)));
  std::ranges::stable_sort(ranked, {}, &Scored::rank);
  const Seconds left = std::max(trials_.timeUntil(share), Seconds(0));
  Seconds room = left * request_.dataset->machine().cores;
  std::vector<RowKey> best;
  for (const Scored& one : ranked) {
    if (timeToMeasure(one.row) > std::min(left, room)) continue;
    room -= timeToMeasure(one.row);
    best.push_back(one.row);
  }
  return best;
}

bool Screening::goOnUntil(double share) {
  std::vector<RowKey> keys(tried_.begin(), tried_.end());
  std::erase_if(keys, [this](const RowKey& key) { return !trials_.isPending(key); });
  const std::vector<Row> rows = trials_.estimateUntil(share, keys);
  add(rows);
  dropThoseThatOnlyStore();
  return !rows.empty();
}

std::vector<Row> Screening::finalists() const {
  std::vector<Row> rows;
  const auto choose = [&](const Scored& scored) {
    if (std::ranges::count(rows, scored.row.key(), &Row::key) == 0) rows.push_back(scored.row);
  };
  // An excerpt hides some of what a long window or an array's shape gains. Where sizes decide, no codec takes
  // many places, and the leading ones also go in at their top level.
  const bool isSpread = request_.question.goal != Goal::Transfer && screened_.size() > finalistCount();
  std::map<CodecPtr, size_t> places;
  for (const Scored& scored : screened_) {
    const Spec& spec = scored.row.spec;
    if (rows.size() >= finalistCount() || (isSpread && ++places[spec.codec] > 2)) continue;
    choose(scored);
    if (!isSpread || places.size() > 4 || places[spec.codec]++ > 1) continue;
    choose(*std::ranges::max_element(screened_, {}, [&](const Scored& other) {
      return std::tuple(other.row.spec.codec == spec.codec && other.row.spec.steps == spec.steps,
                        -other.rank().first, other.row.spec.level);
    }));
  }
  std::vector<Scored> meeting = screened_;
  std::erase_if(meeting, [](const Scored& scored) { return scored.shortfall > 1; });
  if (meeting.empty()) return rows;
  if (meeting.size() < screened_.size())
    std::for_each_n(meeting.begin(), std::min<size_t>(meeting.size(), 3), choose);
  const Route& route = trials_.route;
  for (const double factor : {1 / Recommendation::reachBelow, 0.5, 2.0, 4.0, Recommendation::reachAbove}) {
    const Route other = route.withBandwidth(route.link.bytesPerSecond * factor);
    std::vector<double> seconds;
    for (const Scored& scored : meeting) seconds.push_back(projectedSeconds(scored.row, thinned_, other));
    choose(meeting[std::ranges::min_element(seconds) - seconds.begin()]);
  }
  return rows;
}

Seconds timeToMeasure(const Row& row) {
  return Seconds(hasExactSize(row.status) ? 0 : row.survey.compress + row.survey.decompress);
}

void Screening::reportTo(Findings& found) const {
  found.storedDecoding = storedDecoding_;
  found.unreached =
      std::ranges::count_if(tried_, [this](const RowKey& key) { return trials_.isPending(key); });
  found.screened += tried_.size() - found.unreached;
  const auto measured =
      std::ranges::find_if(screened_, [this](const Scored& scored) { return trials_.isExact(scored.row); });
  if (measured == screened_.end() || screened_[0].shortfall > 1) return;
  const double gain = 1 - screened_[0].seconds / measured->seconds;
  const Deadlines& deadlines = trials_.deadlines;
  const Seconds needed =
      timeToMeasure(screened_[0].row) * 1.5 / (deadlines.finalists - deadlines.leadersAgain);
  if (gain > Recommendation::modelError && needed > request_.budget)
    found.untried = {screened_[0].row.spec, gain, needed};
}

}  // namespace packscope
