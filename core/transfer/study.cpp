#include "core/transfer/study.h"

#include <algorithm>

#include "core/os/parallel.h"

namespace packscope {
namespace {

Lane timed(Lane lane, const Route& route) {
  for (const CodedChunk& chunk : lane.coding->chunks) lane.wireBytes += chunk.wireBytes;
  lane.wireBytes =
      lane.wireBytes / lane.workload->shareOfBytes + lane.coding->setupShareOf(route.volumeBytes);
  lane.seconds = lane.secondsOn(route);
  // A faster codec stops helping where the link takes over, so the interval is not the same either way.
  const Timing fastest{1 / (1 + lane.compressSeconds.interval), 1 / (1 + lane.decompressSeconds.interval)};
  if (lane.row) lane.seconds.least = lane.simulate(route, {.codecFactors = fastest});
  return lane;
}

}  // namespace

double Lane::simulate(const Route& route, const ReplayOptions& options) const {
  return row && route.path == Path::Direct ? simulateRemote(*workload, *coding, route.forCodec(), options)
                                           : simulateRemote(*workload, *coding, route, options);
}

Estimate Lane::secondsOn(const Route& route, bool mayTakeExcerpt) const {
  const double usual = simulate(route, {.mayTakeExcerpt = mayTakeExcerpt});
  if (!row) return {usual};
  // Crowded samples are too slow already, so of the machine's pace only the clock could add to them.
  const auto slowest = [](const Estimate& seconds) {
    return std::exp(seconds.ownError() + std::min(seconds.fromPace, 0.1));
  };
  const double slow =
      simulate(route, {nullptr, {slowest(compressSeconds), slowest(decompressSeconds)}, mayTakeExcerpt});
  return {usual, 0, slow / usual * (1 + row->sizeInterval) - 1, compressSeconds.isSingle};
}

const std::shared_ptr<const Workload>& Workloads::at(uint64_t chunkBytes) {
  if (given_) return given_;
  auto& known = made_[chunkBytes];
  return known ? known : known = std::make_shared<const Workload>(workloadOf(*dataset_, chunkBytes, route_));
}

Lane Workloads::rawLane(uint64_t chunkBytes) {
  return timed(
      {std::nullopt, chunkBytes, at(chunkBytes), std::make_shared<const Coding>(rawCoding(*at(chunkBytes)))},
      route_);
}

Lane Workloads::untimedLaneOf(const Row& row, const std::vector<Row>& others) {
  Lane lane{row, row.chunkBytes, at(row.chunkBytes), {}, row.compressSeconds(), row.decompressSeconds()};
  // Only those whose contexts all had a core, and that were timed alone.
  std::vector<const Row*> onMore;
  for (const Row& other : others) {
    if (other.contexts > row.contextsAtOnce && other.contextsAtOnce == other.contexts &&
        !other.samples.counted.empty() && !row.isSequential() && other.onThreads(row.contexts) == row)
      onMore.push_back(&other);
  }
  std::ranges::sort(onMore, {}, &Row::contexts);
  Coding coding = codingOf(row, *lane.workload);
  coding.slowdowns = slowdownsOf(row, onMore);
  lane.coding = std::make_shared<const Coding>(std::move(coding));
  if (route_.threads > 1 && !onMore.empty()) {
    const Row& nearest = **std::ranges::min_element(onMore, {}, [this](const Row* more) {
      return std::abs(static_cast<int>(more->contexts) - static_cast<int>(route_.threads));
    });
    lane.compressSeconds = nearest.compressSeconds().at(lane.compressSeconds.median);
    lane.decompressSeconds = nearest.decompressSeconds().at(lane.decompressSeconds.median);
  }
  return lane;
}

Lane Workloads::laneOf(const Row& row, const std::vector<Row>& others) {
  return timed(untimedLaneOf(row, others), route_);
}

Lane Workloads::laneBetween(const Row& near, const Row& far, const std::vector<Row>& others) {
  Lane lane = untimedLaneOf(near, others);
  const Lane there = untimedLaneOf(far, others);
  lane.coding = std::make_shared<const Coding>(joinedCoding(*lane.coding, *there.coding, *lane.workload));
  lane.decompressSeconds = there.decompressSeconds;
  lane.compressSeconds.isSingle |= there.compressSeconds.isSingle;
  if (far.status != Status::Ok && near.status != Status::Estimated) lane.row->status = far.status;
  return timed(std::move(lane), route_);
}

std::vector<RowKey> planScaling(const std::vector<RowKey>& keys, unsigned threads) {
  std::vector<RowKey> rows;
  for (const RowKey& key : keys) {
    const uint64_t chunks = threads > 1 ? countChunks(key.dataset->messages, key.chunkBytes) : 0;
    const uint64_t busy =
        std::min<uint64_t>({threads, key.dataset->machine().cores, chunks / chunksForAnEvenShare});
    if (busy > 1 && !key.isSequential()) rows.push_back(key.onThreads(busy));
  }
  return rows;
}

size_t winnerAmong(const std::vector<Estimate>& seconds) {
  size_t winner = 0;
  for (size_t i = 1; i < seconds.size(); ++i) {
    if (isSurelyLess(seconds[i], seconds[0]) &&
        seconds[i].proven(&Estimate::high) < seconds[winner].proven(&Estimate::high))
      winner = i;
  }
  return winner;
}

Study::Study(DatasetPtr data, uint64_t chunkBytes, const std::vector<Row>& rows, Route path,
             std::shared_ptr<const Workload> workload)
    : dataset(std::move(data)), route(std::move(path)) {
  Workloads workloads(dataset, route, std::move(workload));
  // A configuration has one lane, from its row on the fewest threads.
  std::map<RowKey, const Row*> fewest;
  std::vector<Row> onSeveral;
  for (const Row& row : rows) {
    if ((!row.isOf(dataset) && !row.isOf(route.farEnd)) || !canSimulate(row)) continue;
    const Row*& known = fewest[row.onThreads(0)];
    if (!known || row.contexts < known->contexts) known = &row;
    if (row.contexts > 1) onSeveral.push_back(row);
  }
  for (const Row& row : rows) {
    if (!row.isOf(dataset) || fewest[row.onThreads(0)] != &row) continue;
    if (!route.farEnd) {
      lanes.push_back(workloads.laneOf(row, onSeveral));
    } else if (const Row* far = fewest[row.onThreads(0).with(route.farEnd)]) {
      lanes.push_back(workloads.laneBetween(row, *far, onSeveral));
    }
  }
  complete(workloads, chunkBytes);
}

Study::Study(Workloads& workloads, uint64_t chunkBytes, std::vector<Lane> codecs)
    : dataset(workloads.dataset()), route(workloads.route()), lanes(std::move(codecs)) {
  complete(workloads, chunkBytes);
}

void Study::complete(Workloads& workloads, uint64_t chunkBytes) {
  localSeconds = simulateLocal(*workloads.at(chunkBytes), route);
  lanes.insert(lanes.begin(), workloads.rawLane(chunkBytes));
  inParallel(lanes.size(), [this](size_t index) {
    Lane& lane = lanes[index];
    lane.bottleneck = findBottleneck(*lane.workload, *lane.coding, lane.row ? route.forCodec() : route);
    if (lane.row) lane.breakEvenBytesPerSecond = breakEvenBandwidth(*lane.workload, *lane.coding, route);
  });
}

const Lane& Study::best() const {
  std::vector<Estimate> seconds(lanes.size());
  std::ranges::transform(lanes, seconds.begin(), &Lane::seconds);
  return lanes[winnerAmong(seconds)];
}

const Lane* Study::bestCodec() const {
  if (lanes.size() == 1) return nullptr;
  if (best().row) return &best();
  return &*std::ranges::min_element(lanes.begin() + 1, lanes.end(), {},
                                    [](const Lane& lane) { return lane.seconds.median; });
}

const Lane& Study::bestWithoutLoss() const {
  const Lane* exact = &raw();
  for (const Lane& lane : lanes) {
    if (!lane.isLossy() && beatsRaw(lane) && lane.seconds.median < exact->seconds.median) exact = &lane;
  }
  return *exact;
}

const Lane* Study::bestWithoutOurs(const Lane& winner) const {
  if (!winner.row || !winner.row->spec.needsOurCode()) return nullptr;
  const Lane* best = nullptr;
  for (const Lane& lane : lanes) {
    if (lane.row && !lane.row->spec.needsOurCode() && (!best || lane.seconds.median < best->seconds.median))
      best = &lane;
  }
  return best;
}

Study::Verdict Study::verdictOn(const Lane* codec) const {
  if (!codec) return Verdict::NoCodec;
  if (beatsRaw(*codec)) return speedup(*codec) < worthTheTrouble ? Verdict::HardlyHelps : Verdict::CodecWins;
  return tied(codec->seconds, raw().seconds) ? Verdict::Tie : Verdict::RawWins;
}

std::vector<Result> resultsOn(const Route& route, const std::vector<Row>& rows) {
  std::vector<Result> results = resultsOf(rows);
  std::map<RowKey, std::vector<size_t>> groups;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (canSimulate(rows[i])) groups[rows[i].conditions()].push_back(i);
  }
  for (const auto& [conditions, group] : groups) {
    Workloads workloads(conditions.dataset, route);
    const double rawSeconds = workloads.rawLane(conditions.chunkBytes).seconds.median;
    for (const size_t i : group) results[i].onLink = {workloads.laneOf(rows[i]).seconds, rawSeconds};
  }
  return results;
}

}  // namespace packscope
