#pragma once

#include <array>
#include <map>

#include "core/transfer/study.h"

// A simulated transfer chunk by chunk, as the demo shows it.
namespace packscope {

// One chunk or, where there are too many to follow, several that come after each other.
struct Parcel {
  // It waits from `arrives` until it `starts`. On the link it `ends` at the far side, after the latency.
  struct Visit {
    double arrives = 0;
    double starts = 0;
    double ends = 0;
  };
  // One that returns has been over the bus before it sets out, so its last visit takes no time.
  enum Station : uint8_t { Compress, Link, Decompress, Bus };

  bool returning = false;
  size_t firstChunk = 0;
  size_t chunks = 0;
  double bytes = 0;
  double wireBytes = 0;
  double bytesBefore = 0;  // In its direction.
  std::array<Visit, 4> visits{};
};

struct Journey {
  // All lanes of a workload have the same parcels.
  Journey(const Lane& lane, const Route& route);

  double seconds = 0;
  std::vector<Parcel> parcels;    // Those that go up, then those that return, each in their order.
  std::array<double, 2> bytes{};  // Up, and back.
  std::map<Stage, double> busySeconds;

  bool isTwoWay() const { return bytes[1] > 0; }
};

}  // namespace packscope
