#include "ui/demo/race.h"

#include <bit>

#include "core/base/error.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

// `lane` is null for the local GPU.
Race::Track trackOf(const Work& work, const Study& study, const Lane* lane) {
  const Workload& workload = *study.raw().workload;
  std::vector<Span> spans;
  Race::Track track{.title = lane ? "Remote, " + qt(lane->label()) : "Local GPU",
                    .seconds = lane ? lane->simulate(study.route, {&spans})
                                    : simulateLocal(workload, study.route, {&spans}),
                    .wireBytes = lane ? lane->wireBytes : 0,
                    .bottleneck = lane ? lane->bottleneck : ""};
  const size_t strips = work.job ? work.job->rowsBack.size() : 0;
  std::vector<double> landed(workload.chunkBytes.size());
  for (const Span& span : spans) {
    track.busySeconds[span.stage] += span.end - span.start;
    if (span.stage == Stage::Latency || span.stage == Stage::Application) continue;
    const size_t chunk = span.chunk + (span.returning ? strips : 0);

    landed[chunk] = std::max(landed[chunk], span.end);
  }
  double share = 0;
  double time = 0;
  for (size_t chunk = strips; chunk < landed.size(); ++chunk) {
    share = work.job ? static_cast<double>(work.job->rowsBack[chunk - strips]) / work.job->filtered.height
                     : share + workload.chunkBytes[chunk] / static_cast<double>(work.dataset->measuredBytes);
    track.progress.emplace_back(time = std::max(time, landed[chunk]), share);
  }
  return track;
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

double Race::Track::shareDoneAt(double time) const {
  const auto next = std::ranges::upper_bound(progress, time, {}, &std::pair<double, double>::first);
  return time >= seconds ? 1 : next == progress.begin() ? 0 : std::prev(next)->second;
}

Race::Race(Work what, const std::vector<Row>& rows, const Scene& scene, const std::vector<Link>& dial,
           const std::string& spec)
    : work(std::move(what)),
      study(work.dataset, work.chunkBytes(), rows, {.link = scene.link, .threads = scene.threads},
            work.workload()) {
  if (!study.bestCodec()) throw Error("no codec could compress {}", work.dataset->name);
  const auto chosen = std::ranges::find(study.lanes, spec, &Lane::spec);
  lane = (chosen == study.lanes.end() ? study.bestCodec() : &*chosen) - study.lanes.data();
  tracks = {trackOf(work, study, nullptr), trackOf(work, study, &study.raw()),
            trackOf(work, study, &study.lanes[lane])};
  const auto stopAt = [this](const Link& link, unsigned threads) {
    const Route route{.link = link, .threads = threads};
    const Winner winner = winnerOn(study, route);
    const double coded = study.bestCodec()->simulate(route, {.mayTakeExcerpt = true});
    const bool isUnsure = winner.lane == 0 && coded * Study::worthTheTrouble < winner.rawSeconds;
    return Stop{route, isUnsure ? "unsure" : qt(study.lanes[winner.lane].label()), winner.lane == 0,
                isUnsure};
  };
  for (const Link& link : dial) linkStops.push_back(stopAt(link, scene.threads));
  for (const unsigned threads : threadDial(scene.threads)) threadStops.push_back(stopAt(scene.link, threads));
  constexpr double secondsOnScreen = 6;
  slowMotion = twoDigits(secondsOnScreen / seconds());
}

QString Race::headline() const { return qt(headlineOn(study, study.lanes[lane])); }

}  // namespace packscope
