#pragma once

#include <optional>

#include "core/analysis/result.h"
#include "core/base/table.h"
#include "core/transfer/simulation.h"

namespace packscope {

// One way to send a workload to the remote GPU: raw, or through one configuration.
struct Lane {
  std::optional<Row> row{};  // None for raw.
  uint64_t chunkBytes = 0;
  std::shared_ptr<const Workload> workload{};
  std::shared_ptr<const Coding> coding{};
  double wireBytes = 0;
  double seconds = 0;
  double noiseSeconds = 0;  // What the spread of the codec's times makes of `seconds`.
  std::string_view bottleneck{};
  double breakEvenBytesPerSecond = 0;

  std::string spec() const { return row ? row->spec.text : "none"; }
  std::string label() const { return row ? row->spec.label() : "raw"; }
  double simulate(const Route& route, std::vector<Span>* spans = nullptr) const;
};

// With its time and the noise on it, but not yet its bottleneck or break-even.
Lane laneOf(const Row& row, std::shared_ptr<const Workload> workload, const Route& route);

// The three lanes of one dataset on one route, with every measured row as the compressed one.
struct Study {
  // `workload` replaces the dataset's own, and then all rows share it.
  Study(DatasetPtr dataset, uint64_t chunkBytes, const std::vector<Row>& rows, Route route,
        std::shared_ptr<const Workload> workload = nullptr);

  DatasetPtr dataset;
  Route route;
  double localSeconds = 0;
  std::vector<Lane> lanes;  // Raw first.

  const Lane& raw() const { return lanes.front(); }
  double speedup(const Lane& lane) const { return raw().seconds / lane.seconds; }

  // The fastest; raw, unless a codec beats it by more than its noise.
  const Lane& best() const;

  // Null if no codec was measured.
  const Lane* bestCodec() const;

  // One sentence.
  std::string verdict() const;
  // For a sample, another sentence with a space before it: `lane`'s time on all of the input.
  std::string projection(const Lane& lane) const;

  Table table() const;
  // The lanes and the assumptions, for a terminal.
  std::string report() const;
};

// "the link", "waiting for round trips", ...
std::string describeBottleneck(std::string_view bottleneck);

// resultsOf(rows), with each one's time on the route.
std::vector<Result> resultsOn(const Route& route, const std::vector<Row>& rows);

}  // namespace packscope
