#pragma once

#include <QRectF>

#include "ui/demo/race.h"

namespace packscope::stage {

// Where a race's parcels are, on the viewer's clock. They wait and are worked on as the model says. Only
// the moves from place to place are added, so that the eye can follow them, and they take as long in both
// lanes: what lies further along the way is shown that much later.
class Way {
 public:
  // Across, the way has the stage's units. Down, it is so high, and a lane may flatten it.
  static constexpr double height = 310;
  static constexpr QRectF client{84, 0, 396, 270};
  static constexpr QRectF gpu{1440, 0, 396, 270};

  struct Tile {
    const Parcel* parcel;
    QRectF box;  // It starts and ends out of sight, within the client or the GPU.
  };

  // Shares of the bytes.
  struct Progress {
    double sent = 0;      // Of those that go up.
    double arrived = 0;   // Of the same.
    double returned = 0;  // Of those that come back.
    double done = 0;      // Of all, at one moment of the model in both lanes. It is 1 only at the finish.
  };

  explicit Way(const Race& race);

  QRectF wire() const;
  QRectF codec(bool atGpu) const;

  double finishOf(size_t lane) const;
  double finish() const { return std::max(finishOf(0), finishOf(1)); }
  std::vector<Tile> tilesAt(size_t lane, double seconds) const;
  Progress progressAt(size_t lane, double seconds) const;

 private:
  struct Timetable {
    double leaves;
    std::array<Parcel::Visit, 4> visits;
    double lands;
  };

  Timetable timetableOf(const Parcel& parcel) const;
  double crossingSeconds() const;
  // Where a parcel that goes up is as a station begins with it, and as that ends.
  std::pair<QRectF, QRectF> boxesAt(size_t station, const Parcel& parcel, bool isCoded) const;
  QRectF boxOf(const Parcel& parcel, bool isCoded, const std::array<double, 4>& places, double seconds) const;

  const Race& race_;
  bool isTwoWay_;
  QRectF track_;  // Of those that go up.
  double unitsPerByte_ = 0;
  std::array<double, 4> passingSeconds_{};  // What each station adds.
};

}  // namespace packscope::stage
