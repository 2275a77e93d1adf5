#include "core/recommend/recommendation.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/analysis/ranking.h"
#include "core/recommend/as_stored.h"
#include "core/recommend/promise.h"

namespace packscope {
namespace {

// Goes from `value` towards `limit` for as long as the best stays the best, or level with another codec. One
// that only seems better is enough to end that, unless it seemed so from the start.
double edgeOfLead(const Recommendation& found, double value, double limit,
                  const std::function<Route(double)>& routeAt) {
  const Lane& best = found.best();
  const auto isLost = [&](const Route& route) {
    if (!best.row) return found.winnerOn(route).lane != 0;
    const double level = best.simulate(route, {.mayTakeExcerpt = true}) / (1 + Recommendation::modelError);
    return std::ranges::any_of(found.ranking, [&](size_t index) {
      const Lane& lane = found.study.lanes[index];
      if (!lane.row) return !isSurelyLess(best.secondsOn(route, true), lane.secondsOn(route, true));
      return lane.seconds.median > best.seconds.median &&
             lane.simulate(route, {.mayTakeExcerpt = true}) < level;
    });
  };
  const double step = limit > value ? 1.04 : 1 / 1.04;
  for (; (value < limit) == (step > 1); value *= step) {
    if (isLost(routeAt(value * step))) return value;
  }
  return limit;
}

}  // namespace

bool isTooCloseToCall(const Lane& lane, const Lane& best) {
  return lane.seconds.low() <= best.seconds.high() * (1 + Recommendation::modelError);
}

Result resultOf(const Lane& lane, const DatasetPtr& dataset) {
  Result result{{dataset, {}}, Status::Ok, dataset->measuredBytes, static_cast<uint64_t>(lane.wireBytes)};
  result.decompressSeconds = lane.decompressSeconds;
  result.peakMemoryBytes = 0;
  if (lane.row) result = resultOf(*lane.row);
  if (const auto& files = dataset->rewriting) {
    // The ratio is of the data to the files, so padding counts against it.
    result.compressedBytes = std::llround(lane.wireBytes * static_cast<double>(dataset->totalBytes) /
                                          static_cast<double>(files->dataBytes));
  }
  result.onLink = {lane.seconds};
  return result;
}

const Findings::Confirmed* Findings::confirmationOf(const Lane& lane) const {
  const auto found = std::ranges::find(confirmed, lane.name(), &Confirmed::name);
  return found == confirmed.end() ? nullptr : &*found;
}

Findings Findings::with(const DatasetPtr& same) const {
  Findings other = *this;
  other.dataset = same;
  for (Row& row : other.rows) row.dataset = same;
  for (Row& row : other.failed) row.dataset = same;
  return other;
}

Recommendation::Recommendation(Question asked, Findings measured)
    : Recommendation(asked, measured,
                     Study(measured.dataset, measured.rawChunkBytes, measured.rows, asked.modelled())) {}

Recommendation::Recommendation(Question asked, Findings measured, Study finalists)
    : question(std::move(asked)),
      findings(std::move(measured)),
      study(std::move(finalists)),
      steadiness(findings.rows) {
  countFraming();
  rank();
  if (!hasAnswer()) return;
  findRanges();
  compareWithStored();
}

void Recommendation::countFraming() {
  if (!canPromise(question, *study.dataset)) return;
  const bool isStoredRaw = storedMethodOf(*study.dataset).empty();
  for (Lane& lane : study.lanes)
    lane = inFilesOf(!lane.row && isStoredRaw ? study.dataset->rewriting->bytesNow : writtenBytesOf(lane),
                     lane, study);
}

// A sample errs alike for all codecs, so what more of the input showed for one corrects the others.
uint64_t Recommendation::writtenBytesOf(const Lane& lane) const {
  if (const Findings::Confirmed* known = findings.confirmationOf(lane)) return known->bytes;
  const uint64_t bytes = packscope::promisedBytesOf(question, *study.dataset, lane.row);
  if (!lane.row || findings.confirmed.empty()) return bytes;
  return std::llround(static_cast<double>(bytes) * findings.confirmed[0].correction);
}

std::optional<uint64_t> Recommendation::promisedBytesOf(const Lane& lane) const {
  if (!canPromise(question, *study.dataset) || &lane == &asStored()) return std::nullopt;
  return writtenBytesOf(lane);
}

uint64_t Recommendation::fileBytesOf(const Lane& lane) const {
  return promisedBytesOf(lane).value_or(study.dataset->rewriting->bytesNow);
}

bool Recommendation::meetsRules(const Lane& lane) const {
  return question.shortfallOf(resultOf(lane, study.dataset)) <= 1;
}

void Recommendation::rank() {
  std::vector<Lane> codecs(study.lanes.begin() + 1, study.lanes.end());
  study.lanes.resize(1);
  std::ranges::stable_sort(codecs, {}, [](const Lane& lane) { return lane.seconds.proven(&Estimate::high); });
  std::set<std::string> seen;
  for (const Lane& lane : codecs) {
    if (question.allows(*lane.row) && meetsRules(lane) && seen.insert(lane.name()).second)
      study.lanes.push_back(lane);
  }
  for (const Lane& lane : codecs) {
    if (question.allows(*lane.row) && seen.insert(lane.name()).second) ruledOut.push_back(lane);
  }
  if (seen.empty()) return;
  const bool rawCounts = meetsRules(study.raw());
  const size_t first = rawCounts ? &study.best() - study.lanes.data() : 1;
  for (size_t lane = rawCounts ? 0 : 1; lane < study.lanes.size(); ++lane) ranking.push_back(lane);
  std::ranges::stable_sort(
      ranking, {}, [&](size_t lane) { return std::pair(lane != first, study.lanes[lane].seconds.median); });
}

Winner Recommendation::winnerOn(const Route& route) const {
  return packscope::winnerOn(study, route, std::ranges::count(ranking, 0) > 0);
}

void Recommendation::findRanges() {
  if (question.goal != Goal::Storage) {
    const double now = study.route.link.bytesPerSecond;
    const auto routeAt = [this](double bandwidth) { return study.route.withBandwidth(bandwidth); };
    bandwidths = {edgeOfLead(*this, now, now / reachBelow, routeAt),
                  best().row ? edgeOfLead(*this, now, now * reachAbove, routeAt) : HUGE_VAL};
    return;
  }
  const auto varying = [this](double StorageTerms::*term) {
    return [this, term](double value) {
      Question other = question;
      other.storage.*term = value;
      return other.modelled();
    };
  };
  const StorageTerms& now = question.storage;
  months = {
      best().row ? edgeOfLead(*this, now.months, now.months / reachAbove, varying(&StorageTerms::months)) : 0,
      edgeOfLead(*this, now.months, now.months * reachBelow, varying(&StorageTerms::months))};
  constexpr double almostNone = 0.5;
  const double from = std::max(now.reads, almostNone);
  reads = {edgeOfLead(*this, from, almostNone * 0.9, varying(&StorageTerms::reads)),
           best().row ? edgeOfLead(*this, from, from * reachAbove, varying(&StorageTerms::reads)) : HUGE_VAL};
  reads = {reads.from <= almostNone ? 0 : std::min(std::ceil(reads.from), now.reads),
           std::max(std::floor(reads.to), now.reads)};
}

void Recommendation::compareWithStored() {
  const Dataset& dataset = *study.dataset;
  if (storedMethodOf(dataset).empty()) {
    isFineAsStored = question.goal == Goal::Storage && meetsRules(study.raw()) &&
                     savingOf(best()) < Saving::worthRewriting;
    return;
  }
  Workloads workloads(study.dataset, study.route);
  const auto& decoding = findings.storedDecoding;
  // Files are decoded as they arrive, whatever their chunks.
  storedLane = laneAsStored(workloads, defaultTransferChunk, decoding ? decoding->secondsPerByte : 0);
  const bool isInFormat = canPromise(question, dataset);
  if (isInFormat) storedLane = inFilesOf(dataset.rewriting->bytesNow, *storedLane, study);
  const bool fitsFormat = !question.format || isInFormat ||
                          (decoding && decoding->like && question.allows({study.dataset, *decoding->like}));
  const bool fitsRules = decoding ? meetsRules(*storedLane) : question.requirements.empty();
  isFineAsStored = fitsFormat && fitsRules && savingOf(best()) < Saving::worthRewriting;
}

double Recommendation::unmeasuredShare() const {
  const Dataset& dataset = *study.dataset;
  const auto rest = static_cast<double>(dataset.containerBytes);
  const double all = rest + static_cast<double>(dataset.storedBytes.value_or(0));
  // A promise is of whole files.
  return !canPromise(question, dataset) && isMuchInNoItem(rest, all) ? rest / all : 0;
}

uint64_t Recommendation::costBytes() const {
  return study.route.volumeBytes ? study.route.volumeBytes : study.dataset->measuredBytes;
}

double Recommendation::volumeScale() const {
  return static_cast<double>(costBytes()) / (question.goal == Goal::Storage
                                                 ? asStored().wireBytes
                                                 : static_cast<double>(study.dataset->measuredBytes));
}

double Recommendation::costOf(const Lane& lane) const { return lane.seconds.median * volumeScale(); }

Recommendation::StorageCost Recommendation::storageCostOf(const Lane& lane) const {
  const Route& route = study.route;
  const double scale = volumeScale();
  StorageCost cost{lane.wireBytes / route.link.bytesPerSecond * scale};
  for (const CodedChunk& chunk : lane.coding->chunks) {
    cost.writing += chunk.compressSeconds * route.codecWeights.compress * scale;
    cost.reading += chunk.decompressSeconds * route.codecWeights.decompress * scale;
  }
  return cost;
}

}  // namespace packscope
