#include "core/wire/prediction.h"

#include <algorithm>
#include <cmath>

#include "core/transfer/simulation.h"

namespace packscope::wire {
namespace {

// A shaper's token bucket, which fills at the link's rate while that direction is idle.
class Bucket {
 public:
  explicit Bucket(const MeasuredLink& measured)
      : size_(measured.burstBytes), rate_(measured.link.bytesPerSecond), tokens_(size_) {}

  // Takes the bytes that cost no time off the front of a burst that starts at `now`.
  void spend(Coding& coding, double now) {
    tokens_ = std::min(size_, tokens_ + (now - idleSince_ + coding[0].compressSeconds) * rate_);
    for (CodedChunk& chunk : coding) {
      const double free = std::min(tokens_, chunk.wireBytes);
      chunk.wireBytes -= free;
      tokens_ -= free;
    }
  }
  void idleFrom(double time) { idleSince_ = time; }

 private:
  double size_;
  double rate_;
  double tokens_;
  double idleSince_ = 0;
};

}  // namespace

// Every burst is followed by a wait for the far end, so each is simulated on its own.
double predictSeconds(const Script& script, const Row* row, const MeasuredLink& measured,
                      const Hello& hello) {
  Workload all;
  for (const Script::Piece& piece : script.pieces) all.chunkBytes.push_back(static_cast<double>(piece.bytes));
  const Coding coding = row ? codingOf(*row, all) : rawCoding(all);
  const double cores = measured.sharedCores ? measured.sharedCores : HUGE_VAL;
  const Bus none{.name = "none", .title = "none", .pinnedBytesPerSecond = HUGE_VAL};
  const Route route{measured.link, none, false,
                    static_cast<unsigned>(std::clamp<double>(std::floor(cores / 2), 1, hello.threads)),
                    hello.schedule};
  const double latency = measured.link.latencySeconds;

  double now = 0;
  Bucket up(measured);
  Bucket down(measured);
  script.forEachBurst([&](const Script::Burst& burst, size_t first) {
    if (burst.kind == Step::Kind::Sync) {
      now += 2 * latency;
      return;
    }
    const auto from = static_cast<ptrdiff_t>(first);
    const auto to = static_cast<ptrdiff_t>(first + burst.count);
    const Workload one{{{.kind = Step::Kind::Upload, .count = burst.count}},
                       {all.chunkBytes.begin() + from, all.chunkBytes.begin() + to}};
    Coding part(coding.begin() + from, coding.begin() + to);
    Bucket& bucket = burst.kind == Step::Kind::Upload ? up : down;
    bucket.spend(part, now);
    double codecSeconds = 0;
    for (const CodedChunk& chunk : part) codecSeconds += chunk.compressSeconds + chunk.decompressSeconds;
    now += std::max(simulateRemote(one, part, route) - latency, codecSeconds / cores);
    bucket.idleFrom(now - part.back().decompressSeconds);
    if (burst.kind == Step::Kind::Download) now += 2 * latency;
  });
  return now;
}

}  // namespace packscope::wire
