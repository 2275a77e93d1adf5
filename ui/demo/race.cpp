#include "ui/demo/race.h"

#include <bit>

#include "core/base/error.h"
#include "core/transfer/sweep.h"
#include "core/transfer/what_if.h"
#include "core/words/transfer_words.h"
#include "ui/demo/portrait.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

size_t codecIndexIn(const Study& study, const std::string& name) {
  if (!study.bestCodec()) throw Error("no codec could compress {}", study.dataset->name);
  const auto named = std::ranges::find(study.lanes, name, &Lane::name);
  return (named == study.lanes.end() ? usualLaneOf(study) : &*named) - study.lanes.data();
}

Race::Stop stopOn(const Study& study, const Route& route) {
  const Winner winner = winnerOn(study, route);
  if (winner.lane > 0) return {route, 1};
  const double coded = study.bestCodec()->simulate(route, {.mayTakeExcerpt = true});
  if (coded * Study::worthTheTrouble < winner.rawSeconds) return {route, std::nullopt};
  return {route, 0};
}

double twoDigits(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::round(value / unit) * unit;
}

}  // namespace

std::vector<unsigned> threadDial(unsigned chosen) {
  std::vector<unsigned> stops;
  for (unsigned threads = 1; threads <= mostThreads; threads *= 2)
    stops.push_back(threads == std::bit_floor(chosen) ? chosen : threads);
  return stops;
}

Race::Race(Work what, const std::vector<Row>& rows, const Scene& scene, const std::vector<Link>& dial,
           const std::string& codec)
    : work(std::move(what)),
      study(work.dataset, work.chunkBytes(), rows, {.link = scene.link, .threads = scene.threads},
            work.workload()),
      codecIndex(codecIndexIn(study, codec)),
      journeys{Journey(laneAt(0), study.route), Journey(laneAt(1), study.route)} {
  for (const bool returning : {false, true}) {
    if (!work.job)
      work.pictures.at(returning) = portraitOf(*work.dataset, *study.raw().workload, journeys[0], returning);
  }
  for (const Link& link : dial) linkStops.push_back(stopOn(study, study.route.withLink(link)));
  for (const unsigned threads : threadDial(scene.threads))
    threadStops.push_back(stopOn(study, {.link = scene.link, .threads = threads}));
  constexpr double secondsOnScreen = 6.5;
  slowMotion = twoDigits(secondsOnScreen / std::max(journeys[0].seconds, journeys[1].seconds));
}

std::optional<size_t> Race::winner() const {
  if (study.verdictOn(&laneAt(1)) == Study::Verdict::Tie) return std::nullopt;
  return study.beatsRaw(laneAt(1)) ? 1 : 0;
}

QString Race::headline() const { return qt(headlineOn(study, laneAt(1))); }

}  // namespace packscope
