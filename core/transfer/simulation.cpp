#include "core/transfer/simulation.h"

#include <algorithm>
#include <cmath>

namespace packscope {
namespace {

using Stations = std::vector<Pipeline::Station>;

// Factors on each stage's time, to ask what a faster one would save.
class Factors {
 public:
  Factors() { factors_.fill(1); }
  double& operator[](Stage stage) { return factors_.at(static_cast<size_t>(stage)); }

 private:
  std::array<double, 7> factors_{};
};

// A shaper's tokens, which gather at the link's rate while that direction is idle.
struct TokenBucket {
  double tokens;
  double idleSince = 0;
};

unsigned threadsFor(const Coding* coding, const Route& route) {
  return coding && coding->isSequential ? 1 : route.threads;
}

// How many chunks may wait between two stages. In a volume, small ones share a buffer. Otherwise a few tiny
// items in a row would drain the pipeline, and it would start anew with every repeat of the data.
size_t queueLengthOf(const Workload& workload, const Route& route, unsigned threads) {
  if (!route.volumeBytes || !workload.isOneUpload()) return buffersFor(threads);
  constexpr double mostInABuffer = 16;
  const double meanBytes = workload.steps[0].bytes / static_cast<double>(workload.chunkBytes.size());
  return buffersFor(threads) *
         std::lround(std::clamp(std::ranges::max(workload.chunkBytes) / meanBytes, 1.0, mostInABuffer));
}

// Of one upload, until its pipeline runs at a steady rate.
size_t repeatsToSettle(const Workload& workload, size_t queueLength) {
  return 8 * queueLength / workload.steps[0].count + 1;
}

// Replays a workload's steps. Without a coding, the GPU is local.
class Replay {
 public:
  Replay(const Workload& workload, const Coding* coding, const Route& route, const ReplayOptions& options,
         Factors factors = {})
      : workload_(workload),
        coding_(coding),
        route_(route),
        options_(options),
        factors_(factors),
        threads_(threadsFor(coding, route)),
        queueLength_(queueLengthOf(workload, route, threads_)),
        setupBytes_(coding ? coding->setupBytes : 0),
        latency_(coding ? route.link.latencySeconds * factors_[Stage::Latency] : 0),
        up_(pipelineOf(wayUp())),
        down_(pipelineOf(wayDown())),
        across_(pipelineOf(wayAcross())) {
    factors_[Stage::Compress] *= options.codecFactors.compress * route.codecWeights.compress;
    factors_[Stage::Decompress] *= options.codecFactors.decompress * route.codecWeights.decompress;
  }

  double run() {
    const std::vector<Step>& steps = workload_.steps;
    if (!route_.volumeBytes || !workload_.isOneUpload() || options_.spans) {
      if (coding_) setupBytes_ = coding_->setupShareOf(route_.volumeBytes);
      return replay(options_.mayTakeExcerpt && !workload_.excerpt.empty() ? workload_.excerpt : steps);
    }
    const double repeats = static_cast<double>(route_.volumeBytes) / steps[0].bytes;
    const auto few = static_cast<double>(repeatsToSettle(workload_, queueLength_));
    if (repeats <= 2 * few) return secondsRepeated(repeats) / repeats;
    // Once the pipeline is full, each further repeat takes as long as the last.
    return std::lerp(secondsRepeated(few), secondsRepeated(2 * few), repeats / few - 1) / repeats;
  }

 private:
  // As one upload, whose chunks go round and round, and which may end within one.
  double secondsRepeated(double repeats) const {
    Replay repeated(*this);
    std::vector<Step> steps = workload_.steps;
    Step& upload = steps[0];
    double rest = (repeats - std::floor(repeats)) * upload.bytes;
    upload.count *= static_cast<size_t>(repeats);
    upload.bytes *= repeats;
    for (auto bytes = workload_.chunkBytes.begin(); bytes != workload_.chunkBytes.end() && rest >= 0.5;
         rest -= *bytes++) {
      repeated.lastChunk_ = upload.count++;
      repeated.shareOfLast_ = std::min(rest / *bytes, 1.0);
    }
    return repeated.replay(steps);
  }

  double replay(const std::vector<Step>& steps) {
    if (setupBytes_ > 0) {
      step_ = steps.data();
      now_ = setupBytes_ / route_.link.bytesPerSecond * factors_[Stage::Link];
      note(Stage::Link, false, 0, now_);
    }
    double leftOut = 0;  // The time of the steps that an excerpt's stand for.
    for (const Step& step : steps) {
      const double doneBefore = std::max(now_, uploadsDone_);
      step_ = &step;
      if (coding_ && threads_ > 1 && step.count)
        slowdown_ =
            coding_->slowdowns[std::min({step.count, size_t{threads_}, coding_->slowdowns.size()}) - 1];
      const double before = now_;
      now_ += step.applicationSeconds * factors_[Stage::Application] +
              static_cast<double>(step.launches) * route_.bus.launchSeconds * factors_[Stage::Application];
      note(Stage::Application, false, before, now_);
      switch (step.kind) {
        case Step::Kind::Upload: upload(); break;
        case Step::Kind::Download:
        case Step::Kind::Sync: download(); break;
        case Step::Kind::Stream: stream(); break;
        case Step::Kind::Exchange: exchange(); break;
        case Step::Kind::End: break;
      }
      leftOut += (step.weight - 1) * (std::max(now_, uploadsDone_) - doneBefore);
    }
    return std::max(now_, uploadsDone_ + latency_) + leftOut;
  }

  Stations wayUp() const {
    if (!coding_) return {{Stage::Bus, false}};
    Stations stations{{Stage::Compress, false, threads_},
                      {Stage::Link, false},
                      {Stage::Decompress, false, threads_, latency_},
                      {Stage::Bus, false, 1, latency_}};
    if (route_.path == Path::Direct) stations.resize(2);
    return stations;
  }

  Stations wayDown() const {
    if (!coding_) return {{Stage::Bus, true}};
    Stations stations{{Stage::Bus, true, 1, latency_},
                      {Stage::Compress, true, threads_, latency_},
                      {Stage::Link, true, 1, latency_},
                      {Stage::Decompress, true, threads_, 2 * latency_}};
    if (route_.path == Path::Direct) stations.erase(stations.begin());
    return stations;
  }

  Stations wayAcross() const {
    Stations stations = wayUp();
    if (route_.path == Path::Staged) stations.insert(stations.begin(), {Stage::Bus, true});
    return stations;
  }

  Pipeline pipelineOf(const Stations& stations) const {
    return {stations, route_.schedule, queueLength_, options_.spans};
  }

  // A copy's fixed cost is paid with its first chunk.
  double busSeconds(double bytes, bool returning, bool first) {
    return ((first ? route_.bus.copySeconds : 0) + bytes / route_.busBytesPerSecond(returning)) *
           factors_[Stage::Bus];
  }

  // The socket competes with a codec only while the two overlap.
  double codecWork(double seconds, size_t chunk) const {
    const bool overlaps = seconds > 0 && route_.schedule == Schedule::Pipelined && chunk != step_->firstChunk;
    return seconds + (overlaps ? coding_->chunks[chunk].wireBytes * route_.link.coreSecondsPerByte : 0);
  }

  double work(const Pipeline::Station& station, size_t chunk) {
    const bool first = chunk == step_->firstChunk;
    const double share = chunk == lastChunk_ ? shareOfLast_ : 1;
    if (step_->kind == Step::Kind::Stream && station.returning) chunk += step_->count;
    if (chunk >= workload_.chunkBytes.size()) chunk %= workload_.chunkBytes.size();
    const double bytes = workload_.chunkBytes[chunk] * share;
    const double factor = factors_[station.stage];
    switch (station.stage) {
      case Stage::Compress:
        return codecWork(coding_->chunks[chunk].compressSeconds * factor * slowdown_.compress, chunk) * share;
      case Stage::Decompress:
        return codecWork(coding_->chunks[chunk].decompressSeconds * factor * slowdown_.decompress, chunk) *
               share;
      case Stage::Kernel: return step_->kernelSeconds * factor;
      case Stage::Bus: return busSeconds(bytes, station.returning, first);
      default: break;
    }
    double& tokens = buckets_[station.returning].tokens;
    const double wireBytes = coding_->chunks[chunk].wireBytes * share;
    const double free = std::min(tokens, wireBytes);
    tokens -= free;
    const double onLink =
        (route_.link.messageSeconds + (wireBytes - free) / route_.link.bytesPerSecond) * factor;
    if (route_.path == Path::Staged) return onLink;
    return std::max(onLink, busSeconds(bytes, station.returning, false)) +
           busSeconds(0, station.returning, first);
  }

  Pipeline::Passage send(Pipeline& pipeline, double start) {
    TokenBucket* bucket =
        route_.link.burstBytes > 0 && coding_ && step_->count ? &buckets_[&pipeline == &down_] : nullptr;
    if (bucket) {
      const double idle = start + coding_->chunks[step_->firstChunk].compressSeconds - bucket->idleSince;
      bucket->tokens =
          std::min(route_.link.burstBytes, bucket->tokens + std::max(idle, 0.0) * route_.link.bytesPerSecond);
    }
    const Pipeline::Passage passage = pipeline.send(
        start, step_->firstChunk, step_->count,
        [this](const Pipeline::Station& station, size_t chunk) { return work(station, chunk); });
    if (bucket)
      bucket->idleSince =
          passage.done -
          coding_->chunks[(step_->firstChunk + step_->count - 1) % coding_->chunks.size()].decompressSeconds;
    return passage;
  }

  // The call returns once its bytes are taken, and no sooner than it would with a local GPU.
  void upload() {
    const Pipeline::Passage passage = send(up_, now_);
    now_ = std::max(passage.taken, now_ + busSeconds(step_->bytes, false, step_->count > 0));
    uploadsDone_ = std::max(uploadsDone_, passage.done);
  }

  // The request follows the uploads before it, and the application waits for the answer.
  void download() {
    const double asked = std::max(now_, uploadsDone_);
    const double answered = send(down_, asked).done;
    note(Stage::Latency, false, asked, asked + latency_);
    note(Stage::Latency, true, answered + latency_, answered + 2 * latency_);
    now_ = answered + 2 * latency_;
  }

  void exchange() {
    const Pipeline::Passage passage = send(across_, now_);
    now_ = passage.taken;
    uploadsDone_ = std::max(uploadsDone_, passage.done);
  }

  void stream() {
    Stations stations = wayUp();
    stations.push_back({Stage::Kernel, false, 1, latency_});
    for (const Pipeline::Station& station : wayDown()) stations.push_back(station);
    Pipeline there = pipelineOf(stations);
    now_ = send(there, std::max(now_, uploadsDone_)).done + 2 * latency_;
  }

  void note(Stage stage, bool returning, double start, double end) const {
    if (options_.spans && end > start)
      options_.spans->push_back({stage, returning, step_->firstChunk, start, end});
  }

  const Workload& workload_;
  const Coding* coding_;
  const Route& route_;
  const ReplayOptions& options_;
  Factors factors_;
  unsigned threads_;
  size_t queueLength_;
  double setupBytes_;
  double latency_;
  Pipeline up_;
  Pipeline down_;
  Pipeline across_;
  std::array<TokenBucket, 2> buckets_{{{route_.link.burstBytes}, {route_.link.burstBytes}}};  // Up and down.
  const Step* step_ = nullptr;
  size_t lastChunk_ = SIZE_MAX;  // Of a volume.
  double shareOfLast_ = 1;
  Timing slowdown_{1, 1};           // With as many threads as the step has work for.
  double now_ = 0;                  // The application's clock.
  double uploadsDone_ = -HUGE_VAL;  // On the pipelines' clock, which leaves latency out.
};

}  // namespace

double simulateLocal(const Workload& workload, const Route& route, const ReplayOptions& options) {
  return Replay(workload, nullptr, route, options).run();
}

double simulateRemote(const Workload& workload, const Coding& coding, const Route& route,
                      const ReplayOptions& options) {
  return Replay(workload, &coding, route, options).run();
}

std::map<Stage, double> busySeconds(const Workload& workload, const Coding* coding, const Route& route) {
  const unsigned threads = threadsFor(coding, route);
  const size_t repeats = workload.isOneUpload() ? repeatsToSettle(workload, buffersFor(threads)) : 1;
  Workload repeated = workload;
  if (repeats > 1) repeated.steps[0].count *= repeats;
  std::vector<Span> spans;
  Replay(repeated, coding, route, {&spans}).run();
  std::map<Stage, double> busy;
  for (const Span& span : spans) {
    // One upload pays for its latency only once.
    if (span.end == span.start || (span.stage == Stage::Latency && workload.isOneUpload())) continue;
    const bool isCodec = span.stage == Stage::Compress || span.stage == Stage::Decompress;
    busy[span.stage] += (span.end - span.start) / static_cast<double>(repeats * (isCodec ? threads : 1));
  }
  return busy;
}

std::string_view findBottleneck(const Workload& workload, const Coding& coding, const Route& route) {
  std::pair<double, std::string_view> best{HUGE_VAL, {}};
  for (const Stage stage :
       {Stage::Link, Stage::Compress, Stage::Latency, Stage::Bus, Stage::Kernel, Stage::Application}) {
    Factors factors;
    factors[stage] = 0.99;
    factors[Stage::Decompress] = factors[Stage::Compress];
    const double seconds = Replay(workload, &coding, route, {.mayTakeExcerpt = true}, factors).run();
    if (seconds < best.first) best = {seconds, stage == Stage::Compress ? "codec" : nameOf(stage)};
  }
  return best.second;
}

double breakEvenBandwidth(const Workload& workload, const Coding& coding, const Route& route) {
  const Coding raw = rawCoding(workload);
  Route rawRoute = route;
  Route codecRoute = route.forCodec();
  const auto codecWins = [&](double bytesPerSecond) {
    rawRoute.link.bytesPerSecond = codecRoute.link.bytesPerSecond = bytesPerSecond;
    return isSurelyLess({simulateRemote(workload, coding, codecRoute, {.mayTakeExcerpt = true})},
                        {simulateRemote(workload, raw, rawRoute, {.mayTakeExcerpt = true})});
  };
  double low = 1e2;
  double high = 1e13;
  if (!codecWins(low)) return 0;
  while (high / low > 1.0005) {
    const double middle = std::sqrt(low * high);
    (codecWins(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace packscope
