#pragma once

#include <array>
#include <map>

#include "core/transfer/sweep.h"
#include "ui/demo/work.h"

namespace packscope {

// Everything that one race shows, worked out before it starts. Times are simulated seconds.
struct Race {
  struct Track {
    QString title;
    double seconds = 0;
    double wireBytes = 0;
    std::string_view bottleneck{};
    std::vector<std::pair<double, double>> progress{};  // When the result has grown to which share.
    std::map<Stage, double> busySeconds{};

    double shareDoneAt(double time) const;
  };

  // A position of a dial, and who would win there.
  struct Stop {
    Route route;
    QString winner;
    bool rawWins;
    bool isUnsure;  // A codec leads, but within its interval.
  };

  // An empty `spec` takes the codec that is fastest on the route.
  Race(Work work, const std::vector<Row>& rows, const Scene& scene, const std::vector<Link>& dial,
       const std::string& spec = {});

  Work work;
  Study study;
  size_t lane = 0;
  std::array<Track, 3> tracks{};  // Local, raw, compressed.
  std::vector<Stop> linkStops{};
  std::vector<Stop> threadStops{};
  double slowMotion = 1;

  double seconds() const { return std::max({tracks[0].seconds, tracks[1].seconds, tracks[2].seconds}); }
  bool codecWins() const { return study.beatsRaw(study.lanes[lane]); }
  bool isTie() const { return study.verdictOn(&study.lanes[lane]) == Study::Verdict::Tie; }
  QString headline() const;
};

// The powers of two, with `chosen` in place of the nearest below it.
std::vector<unsigned> threadDial(unsigned chosen);

}  // namespace packscope
