#include "ui/demo/way.h"

#include <algorithm>
#include <cmath>

namespace packscope::stage {
namespace {

// Of the way up. The way back is its mirror image.
constexpr double middle = 960;
constexpr double wireStart = 760;
constexpr double wireLength = 2 * (middle - wireStart);
constexpr double codecCentre = 564;
constexpr double widestTile = 120;
constexpr double thinnestTile = 11;
constexpr double highestPlace = 3;

constexpr double leadInSeconds = 0.3;
constexpr std::array secondsToReach{0.2, 0.08, 0.08, 0.03};
constexpr double landingSeconds = 0.2;
constexpr double squeezingSeconds = 0.14;
constexpr double movingUpSeconds = 0.12;  // In a queue.

double shareOfTime(double seconds, double from, double to) {
  return seconds >= to ? 1 : seconds <= from ? 0 : (seconds - from) / (to - from);
}

QRectF between(const QRectF& from, const QRectF& to, double share) {
  return {from.topLeft() + (to.topLeft() - from.topLeft()) * share,
          from.size() + (to.size() - from.size()) * share};
}

}  // namespace

Way::Way(const Race& race)
    : race_(race),
      isTwoWay_(race.journeys[0].isTwoWay()),
      track_(isTwoWay_ ? QRectF(0, 92, 0, 58) : QRectF(0, 152, 0, 96)) {
  double largest = 1;
  for (const Parcel& parcel : race.journeys[0].parcels) largest = std::max(largest, parcel.bytes);
  unitsPerByte_ = widestTile / largest;
  // At this speed a busy link has its parcels end to end, so that more of the smaller ones get through.
  const double speed = race.study.route.link.bytesPerSecond * unitsPerByte_ / race.slowMotion;
  const double slowest = isTwoWay_ ? 380 : 220;  // Nobody waits long for the first to arrive.
  passingSeconds_ = {squeezingSeconds, wireLength / std::clamp(speed, slowest, 2000.0), squeezingSeconds, 0};
}

QRectF Way::wire() const {
  const double bottom = isTwoWay_ ? height - track_.top() : track_.bottom();
  return QRectF(wireStart, track_.top(), wireLength, bottom - track_.top()).adjusted(0, -9, 0, 9);
}

QRectF Way::codec(bool atGpu) const {
  constexpr double width = widestTile + 14;
  return {(atGpu ? 2 * middle - codecCentre : codecCentre) - width / 2, wire().top(), width, wire().height()};
}

double Way::crossingSeconds() const {
  double seconds = landingSeconds;
  for (size_t i = 0; i < secondsToReach.size(); ++i) seconds += secondsToReach[i] + passingSeconds_[i];
  return seconds;
}

double Way::finishOf(size_t lane) const {
  return leadInSeconds + race_.journeys[lane].seconds * race_.slowMotion +
         crossingSeconds() * (isTwoWay_ ? 2 : 1);
}

Way::Timetable Way::timetableOf(const Parcel& parcel) const {
  double later = leadInSeconds + (parcel.returning ? crossingSeconds() : 0);
  const auto shown = [&](double seconds) { return seconds * race_.slowMotion + later; };
  Timetable times{shown(parcel.visits[0].arrives), {}, 0};
  for (size_t i = 0; i < parcel.visits.size(); ++i) {
    const Parcel::Visit& visit = parcel.visits[i];
    later += secondsToReach[i];
    times.visits[i] = {shown(visit.arrives), shown(visit.starts), shown(visit.ends) + passingSeconds_[i]};
    later += passingSeconds_[i];
  }
  times.lands = times.visits.back().ends + landingSeconds;
  return times;
}

std::pair<QRectF, QRectF> Way::boxesAt(size_t station, const Parcel& parcel, bool isCoded) const {
  const double whole = std::max(thinnestTile, parcel.bytes * unitsPerByte_);
  const double coded = std::max(thinnestTile, parcel.wireBytes * unitsPerByte_);
  const auto box = [this](double centre, double width) {
    return QRectF(centre - width / 2, track_.top(), width, track_.height());
  };
  const double drift = isCoded ? 0 : 40;  // Raw ones have no reason to halt there.
  const double farCodec = 2 * middle - codecCentre;
  switch (station) {
    case Parcel::Compress: return {box(codecCentre - drift, whole), box(codecCentre + drift, coded)};
    case Parcel::Link:
      return {box(wireStart - coded / 2, coded), box(wireStart + wireLength + coded / 2, coded)};
    case Parcel::Decompress: return {box(farCodec - drift, coded), box(farCodec + drift, whole)};
    default: return {box(farCodec + drift, whole), box(farCodec + drift, whole)};
  }
}

QRectF Way::boxOf(const Parcel& parcel, bool isCoded, const std::array<double, 4>& places,
                  double seconds) const {
  const Timetable times = timetableOf(parcel);
  QRectF last;
  for (size_t i = 0; i < times.visits.size(); ++i) {
    const Parcel::Visit& visit = times.visits[i];
    const auto [entry, exit] = boxesAt(i, parcel, isCoded);
    // A long queue fans out at the top.
    const QRectF queued = entry.translated(-5 * std::clamp(places[i] - highestPlace, 0.0, 6.0),
                                           -std::min(places[i], highestPlace) * track_.top() / 3.1);
    if (i == 0) last = queued.translated(client.right() - queued.right(), 0);
    const double left = i == 0 ? times.leaves : times.visits[i - 1].ends;
    if (seconds < visit.arrives) return between(last, queued, shareOfTime(seconds, left, visit.arrives));
    if (seconds < visit.ends) return between(queued, exit, shareOfTime(seconds, visit.starts, visit.ends));
    last = exit;
  }
  return last.translated(
      (gpu.left() - last.left()) * shareOfTime(seconds, times.visits.back().ends, times.lands), 0);
}

std::vector<Way::Tile> Way::tilesAt(size_t lane, double seconds) const {
  std::vector<Tile> tiles;
  std::array<std::array<double, 4>, 2> queues{};  // How many wait at each station, of the parcels so far.
  for (const Parcel& parcel : race_.journeys[lane].parcels) {
    const Timetable times = timetableOf(parcel);
    if (seconds < times.leaves || seconds >= times.lands) continue;
    std::array<double, 4>& queue = queues.at(parcel.returning);
    std::array<double, 4> places{};
    for (size_t i = 0; i < queue.size(); ++i) {
      const Parcel::Visit& visit = times.visits[i];
      const double stillWaits =
          std::clamp((visit.starts - std::max(seconds, visit.arrives)) / movingUpSeconds, 0.0, 1.0);
      queue[i] += stillWaits;
      places[i] = stillWaits > 0 ? queue[i] : 0;
    }
    QRectF box = boxOf(parcel, lane == 1, places, seconds);
    if (parcel.returning) box.moveCenter(QPointF(2 * middle, height) - box.center());
    tiles.push_back({&parcel, box});
  }
  return tiles;
}

Way::Progress Way::progressAt(size_t lane, double seconds) const {
  if (seconds >= finishOf(lane)) return {1, 1, isTwoWay_ ? 1.0 : 0.0, 1};
  const Journey& journey = race_.journeys[lane];
  // What returns is shown a crossing later than what goes up. The bars start with the first to arrive, and
  // have fallen back to the later clock when the first lane finishes.
  const double later = isTwoWay_ ? crossingSeconds() : 0;
  const double onGpusClock =
      seconds - later * shareOfTime(seconds, leadInSeconds + later, std::min(finishOf(0), finishOf(1)));
  Progress progress;
  for (const Parcel& parcel : journey.parcels) {
    const Timetable times = timetableOf(parcel);
    const double share = parcel.bytes / journey.bytes.at(parcel.returning);
    if (!parcel.returning)
      progress.sent += share * shareOfTime(seconds, times.leaves, times.visits[0].arrives);
    (parcel.returning ? progress.returned : progress.arrived) +=
        share * shareOfTime(seconds, times.visits.back().ends, times.lands);
    // Its bytes come in at the link's rate, or a bar of few chunks would move in jumps.
    const double flowSeconds = parcel.wireBytes / race_.study.route.link.bytesPerSecond * race_.slowMotion;
    const double lands = times.lands - (parcel.returning ? later : 0);
    progress.done += parcel.bytes / (journey.bytes[0] + journey.bytes[1]) *
                     shareOfTime(onGpusClock, lands - std::max(flowSeconds, landingSeconds), lands);
  }
  progress.done = std::min(progress.done, 0.995);  // The last answer may still be awaited.
  return progress;
}

}  // namespace packscope::stage
