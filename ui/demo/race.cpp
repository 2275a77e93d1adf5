#include "ui/demo/race.h"

#include <QImageReader>

#include "core/base/error.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

QImage toImage(const Picture& picture) {
  constexpr int largestShown = 900;
  const QImage image(picture.pixels.data(), picture.width, picture.height,
                     qsizetype{picture.width} * picture.channels,
                     picture.channels == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
  const QImage shown = image.convertToFormat(QImage::Format_RGB32);
  return std::max(image.width(), image.height()) > largestShown
             ? shown.scaled(largestShown, largestShown, Qt::KeepAspectRatio, Qt::SmoothTransformation)
             : shown;
}

Picture readPicture(const QString& path) {
  constexpr qint64 mostPixels = 25'000'000;
  QImageReader reader(path);
  reader.setAutoTransform(true);
  if (qint64{reader.size().width()} * reader.size().height() > mostPixels) {
    throw Error("{} has more than the demo's limit of {} pixels", path.toStdString(),
                formatCount(mostPixels));
  }
  const QImage image = reader.read().convertToFormat(QImage::Format_RGB888);
  if (image.isNull())
    throw Error("cannot read the picture {}: {}", path.toStdString(), reader.errorString().toStdString());
  Picture picture{image.width(), image.height()};
  for (int y = 0; y < image.height(); ++y)
    picture.pixels.insert(picture.pixels.end(), image.scanLine(y),
                          image.scanLine(y) + qsizetype{3} * image.width());
  return picture;
}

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
  std::vector<double> setOut(workload.chunkBytes.size());
  std::vector<double> landed(workload.chunkBytes.size());
  for (const Span& span : spans) {
    track.busySeconds[span.stage] += span.end - span.start;
    if (span.stage == Stage::Latency) track.packets.push_back({span.returning, span.start, span.end, 0, 0});
    if (span.stage == Stage::Latency || span.stage == Stage::Application) continue;
    const size_t chunk = span.chunk + (span.returning ? strips : 0);
    const double bytes = workload.chunkBytes[chunk];
    landed[chunk] = std::max(landed[chunk], span.end);
    if (span.stage == Stage::Compress) setOut[chunk] = span.start;
    if (!lane && span.stage == Stage::Bus)
      track.packets.push_back({span.returning, span.start, span.end, bytes, bytes});
    if (span.stage == Stage::Link) {
      track.packets.push_back({span.returning, setOut[chunk], span.end + study.route.link.latencySeconds,
                               bytes, (*lane->coding)[chunk].wireBytes});
    }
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

std::vector<Work> pictureWorks(const QString& path, const QString& name, const QString& credit) {
  const Picture picture = readPicture(path);
  std::vector<Work> works;
  for (const auto& [filter, filterName] :
       {std::pair{Kernel::Blur, "blur"}, {Kernel::Grayscale, "grayscale"}}) {
    const QString title = name + ", " + filterName;
    const auto job = std::make_shared<const PictureJob>(title.toStdString(), picture, filter);
    works.push_back(
        {title,
         QString("A %1×%2 photograph%3 goes to the GPU for %4 and comes back.")
             .arg(picture.width)
             .arg(picture.height)
             .arg(credit.isEmpty() ? "" : " by " + credit, filter == Kernel::Blur ? "a blur" : "grayscale"),
         job->dataset, job, toImage(picture), toImage(job->filtered)});
  }
  return works;
}

Work datasetWork(const DatasetPtr& dataset) {
  return {qt(dataset->title),
          qt(dataset->title + (dataset->isTrace() ? ", recorded on a real GPU: " : ": ") +
             dataset->sizeText() + '.'),
          dataset};
}

const std::vector<Link>& dialLinks() {
  static const std::vector<Link> links = [] {
    std::vector<Link> stops;
    for (const char* name :
         {"100mbe", "wifi5", "wan", "1gbe", "10gbe", "25gbe", "100gbe", "ib-hdr", "ib-ndr"})
      stops.push_back(findLink(linkPresets(), name));
    return stops;
  }();
  return links;
}

double Race::Track::shareDoneAt(double time) const {
  const auto next = std::ranges::upper_bound(progress, time, {}, &std::pair<double, double>::first);
  return time >= seconds ? 1 : next == progress.begin() ? 0 : std::prev(next)->second;
}

Race::Race(Work what, const std::vector<Row>& rows, size_t dialStop, const std::string& spec)
    : work(std::move(what)),
      stop(dialStop),
      study(work.dataset, work.chunkBytes(), rows, {dialLinks().at(stop)},
            work.job ? work.job->workload : nullptr) {
  if (!study.bestCodec()) throw Error("no codec could compress {}", work.dataset->name);
  const auto chosen = std::ranges::find(study.lanes, spec, &Lane::spec);
  lane = (chosen == study.lanes.end() ? study.bestCodec() : &*chosen) - study.lanes.data();
  tracks = {trackOf(work, study, nullptr), trackOf(work, study, &study.raw()),
            trackOf(work, study, &study.lanes[lane])};
  for (const Link& link : dialLinks()) {
    const size_t winner = winnerOn(study, link).lane;
    stops.push_back({qt(study.lanes[winner].label()), winner == 0});
  }
  constexpr double secondsOnScreen = 6;
  slowMotion = twoDigits(secondsOnScreen / seconds());
}

QString Race::headline() const { return qt(headlineOn(study, study.lanes[lane])); }

}  // namespace packscope
