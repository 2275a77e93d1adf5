#pragma once

#include <array>
#include <optional>

#include "core/scenarios/journey.h"
#include "ui/demo/work.h"

namespace packscope {

// Everything that one race shows, worked out before it starts. Its lanes are 0 for raw and 1 for compressed.
struct Race {
  // A position of a dial, and the lane that would win there. None, if a codec leads but not surely.
  struct Stop {
    Route route;
    std::optional<size_t> winner;
  };

  // An empty `codec` takes the one that the Transfer view shows.
  Race(Work work, const std::vector<Row>& rows, const Scene& scene, const std::vector<Link>& dial,
       const std::string& codec = {});

  Work work;
  Study study;
  size_t codecIndex;  // Among the study's lanes.
  std::array<Journey, 2> journeys;
  std::vector<Stop> linkStops{};
  std::vector<Stop> threadStops{};
  double slowMotion = 1;

  const Lane& laneAt(size_t lane) const { return study.lanes[lane == 0 ? 0 : codecIndex]; }
  std::optional<size_t> winner() const;  // None in a tie.
  QString headline() const;
};

// The powers of two, with `chosen` in place of the nearest below it.
std::vector<unsigned> threadDial(unsigned chosen);

}  // namespace packscope
