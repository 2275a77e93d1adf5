#include "core/scenarios/journey.h"

#include <algorithm>

namespace packscope {
namespace {

using Visits = std::array<Parcel::Visit, 4>;

// When each station took up each chunk, and was done with it.
std::vector<Visits> visitsOf(const std::vector<Span>& spans, const Workload& workload) {
  constexpr std::array stations{Stage::Compress, Stage::Link, Stage::Decompress, Stage::Bus};
  const Step& first = workload.steps.front();
  const size_t backFrom = first.kind == Step::Kind::Stream ? first.count : 0;
  std::vector<Visits> visits(workload.chunkBytes.size());
  for (const Span& span : spans) {
    const size_t station = std::ranges::find(stations, span.stage) - stations.begin();
    if (station < stations.size())
      visits.at(span.chunk + (span.returning ? backFrom : 0))[station] = {0, span.start, span.end};
  }
  return visits;
}

// The copies that go in one direction.
std::vector<Step> copiesOf(const Workload& workload, bool returning) {
  std::vector<Step> copies;
  for (const Step& step : workload.steps) {
    const bool isStream = step.kind == Step::Kind::Stream;
    if (step.count == 0 || (!isStream && returning != (step.kind == Step::Kind::Download))) continue;
    copies.push_back(step);
    if (isStream && returning) copies.back().firstChunk += step.count;
  }
  return copies;
}

// Gathers the chunks of one direction into parcels.
class ParcelPacker {
 public:
  ParcelPacker(const Lane& lane, const Route& route, bool returning)
      : lane_(lane),
        latency_(route.link.latencySeconds),
        threads_(lane.coding->isSequential ? 1 : route.threads),
        open_{.returning = returning} {}

  std::vector<Parcel> pack(const std::vector<Visits>& visits) {
    constexpr double mostBySize = 32;
    constexpr size_t mostByCopies = 100;
    const std::vector<Step> copies = copiesOf(*lane_.workload, open_.returning);
    double allBytes = 0;
    for (const Step& copy : copies) {
      for (size_t i = 0; i < copy.count; ++i) allBytes += lane_.workload->chunkBytes[copy.firstChunk + i];
    }
    for (size_t number = 0; const Step& copy : copies) {
      for (size_t chunk = copy.firstChunk; chunk < copy.firstChunk + copy.count; ++chunk) {
        add(chunk, visits[chunk], visits[copy.firstChunk][Parcel::Compress].starts);
        if (open_.bytes >= allBytes / mostBySize) close();
      }
      if (++number % (copies.size() / mostByCopies + 1) == 0) close();
    }
    close();
    return std::move(parcels_);
  }

 private:
  void add(size_t chunk, Visits visits, double copyStarts) {
    auto& [compress, link, decompress, bus] = visits;
    // A chunk that has no buffer to go to is held up by the link, and is not in the codec's queue.
    const size_t buffers = buffersFor(threads_);
    const double hasBuffer = linkEnds_.size() < buffers ? 0 : linkEnds_[linkEnds_.size() - buffers];
    compress.arrives =
        std::min(compress.starts, std::max(hasBuffer, open_.returning ? bus.ends : copyStarts));
    link.arrives = compress.ends;
    decompress.arrives = std::min(decompress.starts, link.ends + latency_);
    if (open_.returning) bus.starts = bus.ends = decompress.ends;
    bus.arrives = decompress.ends;
    linkEnds_.push_back(link.ends);

    if (open_.chunks++ == 0) open_.firstChunk = chunk;
    open_.bytes += lane_.workload->chunkBytes[chunk];
    open_.wireBytes += lane_.coding->chunks[chunk].wireBytes;
    open_.visits = visits;
    for (size_t i = 0; i < visits.size(); ++i) {
      waited_[i] += visits[i].starts - visits[i].arrives;
      worked_[i] += visits[i].ends - visits[i].starts;
    }
  }

  // A parcel lands with its last chunk. Before that it takes the work of all its chunks and their waits, so
  // that a queue has as many parcels as the model's has chunks. Only its first few places are worth showing.
  void close() {
    if (open_.chunks == 0) return;
    const double shareOfQueue =
        static_cast<double>(buffersFor(1)) / static_cast<double>(buffersFor(threads_));
    double latest = HUGE_VAL;
    for (size_t i = open_.visits.size(); open_.chunks > 1 && i-- > 0;) {
      Parcel::Visit& visit = open_.visits[i];
      const double servers = i == Parcel::Compress || i == Parcel::Decompress ? threads_ : 1;
      const double work = std::max(visit.ends - visit.starts, worked_[i] / servers);
      const double wait = std::max(visit.starts - visit.arrives, waited_[i] * shareOfQueue);
      visit.ends = std::min(visit.ends, latest);
      visit.starts = std::max(0.0, visit.ends - work);
      visit.arrives = std::max(i == Parcel::Decompress ? latency_ : 0, visit.starts - wait);
      visit.starts = std::max(visit.starts, visit.arrives);
      latest = visit.arrives - (i == Parcel::Decompress ? latency_ : 0);
    }
    open_.visits[Parcel::Link].ends = open_.visits[Parcel::Decompress].arrives;
    parcels_.push_back(open_);
    open_ = {.returning = open_.returning, .bytesBefore = open_.bytesBefore + open_.bytes};
    waited_ = worked_ = {};
  }

  const Lane& lane_;
  double latency_;
  unsigned threads_;
  Parcel open_;
  std::array<double, 4> waited_{};
  std::array<double, 4> worked_{};
  std::vector<double> linkEnds_;
  std::vector<Parcel> parcels_;
};

}  // namespace

Journey::Journey(const Lane& lane, const Route& route) {
  std::vector<Span> spans;
  seconds = lane.simulate(route, {&spans});
  for (const Span& span : spans) busySeconds[span.stage] += span.end - span.start;
  const std::vector<Visits> visits = visitsOf(spans, *lane.workload);
  for (const bool returning : {false, true}) {
    for (const Parcel& parcel : ParcelPacker(lane, route, returning).pack(visits)) {
      parcels.push_back(parcel);
      bytes.at(returning) += parcel.bytes;
    }
  }
}

}  // namespace packscope
