#pragma once

#include <map>
#include <optional>

#include "core/analysis/result.h"
#include "core/transfer/simulation.h"

namespace packscope {

// One way to send a workload: raw, or through one configuration.
struct Lane {
  std::optional<Row> row{};  // None for raw.
  uint64_t chunkBytes = 0;
  std::shared_ptr<const Workload> workload{};
  std::shared_ptr<const Coding> coding{};
  Estimate compressSeconds{};
  Estimate decompressSeconds{};
  double wireBytes = 0;
  Estimate seconds{};  // On the route that it was made for.
  std::string_view bottleneck{};
  double breakEvenBytesPerSecond = 0;

  std::string spec() const { return row ? row->spec.text : "none"; }
  std::string name() const { return row ? row->name() : "none"; }  // With the bound of a lossy row.
  std::string label() const { return row ? row->label() : "raw"; }
  bool isLossy() const { return row && row->isLossy(); }
  bool extrapolatesTo(unsigned threads) const { return row && coding->extrapolatesTo(threads); }
  double simulate(const Route& route, const ReplayOptions& options = {}) const;
  // With what the intervals of the codec's speeds make of it.
  Estimate secondsOn(const Route& route, bool mayTakeExcerpt = false) const;
};

// A dataset's workload at each chunk size, made once.
class Workloads {
 public:
  // `given` replaces the dataset's own, at every size.
  Workloads(DatasetPtr dataset, Route route, std::shared_ptr<const Workload> given = nullptr)
      : dataset_(std::move(dataset)), route_(std::move(route)), given_(std::move(given)) {}

  const DatasetPtr& dataset() const { return dataset_; }
  const Route& route() const { return route_; }
  const std::shared_ptr<const Workload>& at(uint64_t chunkBytes);

  // These have their time, but not yet their bottleneck or break-even.
  Lane rawLane(uint64_t chunkBytes);
  // Of `others`, those that are the same on more threads give its scaling.
  Lane laneOf(const Row& row, const std::vector<Row>& others = {});
  // With `far` for what the far end does.
  Lane laneBetween(const Row& near, const Row& far, const std::vector<Row>& others);

 private:
  Lane untimedLaneOf(const Row& row, const std::vector<Row>& others);

  DatasetPtr dataset_;
  Route route_;
  std::shared_ptr<const Workload> given_;
  std::map<uint64_t, std::shared_ptr<const Workload>> made_;
};

// The rows that show how `keys` scale towards so many threads, as far as there are cores and chunks.
std::vector<RowKey> planScaling(const std::vector<RowKey>& keys, unsigned threads);

// The index of the fastest of `seconds` that surely beats the first, which is raw's; or else 0.
size_t winnerAmong(const std::vector<Estimate>& seconds);

// One dataset on one route: with a local GPU, raw, and through each measured row.
struct Study {
  // `workload` replaces the dataset's own, and then all rows share it. On a route with a far end, a lane
  // needs a row of that too.
  Study(DatasetPtr dataset, uint64_t chunkBytes, const std::vector<Row>& rows, Route route,
        std::shared_ptr<const Workload> workload = nullptr);
  Study(Workloads& workloads, uint64_t chunkBytes, std::vector<Lane> codecs);

  DatasetPtr dataset;
  Route route;
  double localSeconds = 0;  // 0 without a GPU.
  std::vector<Lane> lanes;  // Raw first.

  const Lane& raw() const { return lanes.front(); }
  double speedup(const Lane& lane) const { return raw().seconds.median / lane.seconds.median; }
  bool beatsRaw(const Lane& lane) const { return isSurelyLess(lane.seconds, raw().seconds); }

  // Raw, unless a codec beats it.
  const Lane& best() const;
  // Null if no codec was measured.
  const Lane* bestCodec() const;

  // Raw, unless a lossless codec beats it.
  const Lane& bestWithoutLoss() const;
  // The best codec that needs nothing of ours. Null unless `winner` does.
  const Lane* bestWithoutOurs(const Lane& winner) const;

  static constexpr double worthTheTrouble = 1.05;
  enum class Verdict { NoCodec, RawWins, Tie, HardlyHelps, CodecWins };
  Verdict verdictOn(const Lane* codec) const;

 private:
  void complete(Workloads& workloads, uint64_t chunkBytes);
};

// resultsOf(rows), with each one's time on the route.
std::vector<Result> resultsOn(const Route& route, const std::vector<Row>& rows);

}  // namespace packscope
