#include "core/transfer/study.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/parallel.h"
#include "core/base/text.h"

namespace packscope {
namespace {

double wireBytesOf(const Coding& coding) {
  double bytes = 0;
  for (const CodedChunk& chunk : coding) bytes += chunk.wireBytes;
  return bytes;
}

Lane rawLane(std::shared_ptr<const Workload> workload, uint64_t chunkBytes, const Route& route) {
  Lane lane{.chunkBytes = chunkBytes, .workload = std::move(workload)};
  lane.coding = std::make_shared<const Coding>(rawCoding(*lane.workload));
  lane.wireBytes = wireBytesOf(*lane.coding);
  lane.seconds = lane.simulate(route);
  return lane;
}

std::string noteOn(const Dataset& dataset, const Lane& lane) {
  std::string note = "simulated";
  if (dataset.isSample()) note += "; on " + dataset.sampleText();
  if (lane.row && lane.row->status != Status::Ok) note += "; the codec's speeds are provisional";
  return note;
}

}  // namespace

double Lane::simulate(const Route& route, std::vector<Span>* spans) const {
  return row && route.path == Path::Direct ? simulateRemote(*workload, *coding, route.forCodec(), spans)
                                           : simulateRemote(*workload, *coding, route, spans);
}

Lane laneOf(const Row& row, std::shared_ptr<const Workload> workload, const Route& route) {
  Lane lane{.row = row, .chunkBytes = row.chunkBytes, .workload = std::move(workload)};
  Coding coding = codingOf(row, *lane.workload);
  lane.coding = std::make_shared<const Coding>(coding);
  lane.wireBytes = wireBytesOf(coding);
  lane.seconds = lane.simulate(route);
  const Timing slower{1 + row.compressSeconds().spread, 1 + row.decompressSeconds().spread};
  for (CodedChunk& chunk : coding)
    chunk = {chunk.wireBytes, chunk.compressSeconds * slower.compress,
             chunk.decompressSeconds * slower.decompress};
  lane.noiseSeconds = simulateRemote(*lane.workload, coding, route.forCodec()) - lane.seconds;
  return lane;
}

Study::Study(DatasetPtr data, uint64_t chunkBytes, const std::vector<Row>& rows, Route path,
             std::shared_ptr<const Workload> workload)
    : dataset(std::move(data)), route(std::move(path)) {
  std::map<uint64_t, std::shared_ptr<const Workload>> workloads{{chunkBytes, std::move(workload)}};
  const auto workloadAt = [&](uint64_t bytes) {
    auto& known = workloads[bytes];
    return known ? known : known = std::make_shared<const Workload>(workloadOf(*dataset, bytes));
  };
  localSeconds = simulateLocal(*workloadAt(chunkBytes), route);
  lanes.push_back(rawLane(workloadAt(chunkBytes), chunkBytes, route));
  for (const Row& row : rows) {
    if (row.dataset == dataset && canSimulate(row))
      lanes.push_back(laneOf(row, workloadAt(row.chunkBytes), route));
  }
  inParallel(lanes.size(), [this](size_t index) {
    Lane& lane = lanes[index];
    lane.bottleneck = findBottleneck(*lane.workload, *lane.coding, lane.row ? route.forCodec() : route);
    if (lane.row) lane.breakEvenBytesPerSecond = breakEvenBandwidth(*lane.workload, *lane.coding, route);
  });
}

const Lane* Study::bestCodec() const {
  return lanes.size() == 1 ? nullptr
                           : &*std::ranges::min_element(lanes.begin() + 1, lanes.end(), {}, &Lane::seconds);
}

const Lane& Study::best() const {
  const Lane* codec = bestCodec();
  return codec && codec->seconds + codec->noiseSeconds < raw().seconds * (1 - 1e-9) ? *codec : raw();
}

std::string describeBottleneck(std::string_view bottleneck) {
  return bottleneck == "latency" ? "waiting for round trips" : fmt::format("the {}", bottleneck);
}

std::string Study::projection(const Lane& lane) const {
  if (!dataset->isSample()) return "";
  const double scale = static_cast<double>(dataset->totalBytes) / static_cast<double>(dataset->measuredBytes);
  return fmt::format(" That is for the sample; all {} would take about {}{}.",
                     formatBytes(static_cast<double>(dataset->totalBytes)),
                     formatDuration(lane.seconds * scale),
                     lane.row ? ", against " + formatDuration(raw().seconds * scale) + " raw" : "");
}

std::string Study::verdict() const {
  const Lane* codec = bestCodec();
  const std::string rawTime = formatDuration(raw().seconds);
  if (!codec)
    return fmt::format("Raw takes {} on {}, and no codec is measured yet.", rawTime, route.link.title);
  if (!best().row) {
    return fmt::format("Send raw: it takes {} on {}, and the best codec, {}, {}.", rawTime, route.link.title,
                       codec->label(),
                       codec->seconds - codec->noiseSeconds <= raw().seconds
                           ? "only ties with it"
                           : "loses with " + formatDuration(codec->seconds));
  }
  constexpr double worthTheTrouble = 1.05;
  if (speedup(*codec) < worthTheTrouble) {
    return fmt::format(
        "Compression hardly helps on {}: {} saves {}% of raw's {}, and most of the time goes to {}.",
        route.link.title, codec->label(), formatNumber((1 - 1 / speedup(*codec)) * 100, 2), rawTime,
        describeBottleneck(codec->bottleneck));
  }
  return fmt::format("Use {}: on {} it takes {} against {} raw, {} times as fast, and it beats raw up to {}.",
                     codec->label(), route.link.title, formatDuration(codec->seconds), rawTime,
                     formatNumber(speedup(*codec)), formatBitRate(codec->breakEvenBytesPerSecond));
}

Table Study::table() const {
  Table table{{"dataset", "spec", "link", "schedule", "chunk_bytes", "threads", "original_bytes",
               "wire_bytes", "seconds", "local_seconds", "speedup_vs_raw", "bottleneck", "break_even_mb_s",
               "bandwidth_mb_s", "latency_us", "bus", "path", "note"}};
  for (const Lane& lane : lanes) {
    table.rows.push_back(
        {dataset->name, lane.spec(), route.link.name, std::string(nameOf(route.schedule)), lane.chunkBytes,
         route.threads, dataset->measuredBytes, static_cast<uint64_t>(lane.wireBytes), lane.seconds,
         localSeconds, speedup(lane), std::string(lane.bottleneck),
         lane.row ? Cell(lane.breakEvenBytesPerSecond / bytesPerMB) : Cell(),
         route.link.bytesPerSecond / bytesPerMB, route.link.latencySeconds * 1e6, route.bus.name,
         std::string(nameOf(lane.row ? Path::Staged : route.path)), noteOn(*dataset, lane)});
  }
  return table;
}

std::string Study::report() const {
  const auto number = &Cell::number;
  Table table{{"spec", "chunk", "on the wire", "time", "against raw", "against local", "bottleneck",
               "beats raw up to"},
              {{"local GPU", {}, {}, number(formatDuration(localSeconds)), {}, {}, {}, {}}}};
  for (const Lane& lane : lanes) {
    table.rows.push_back(
        {lane.spec(), number(chunkText(lane.chunkBytes)), number(formatBytes(lane.wireBytes)),
         number(formatDuration(lane.seconds)), number(formatNumber(speedup(lane)) + "× as fast"),
         number(formatNumber(lane.seconds / localSeconds) + "× as long"), std::string(lane.bottleneck),
         number(!lane.row                          ? ""
                : lane.breakEvenBytesPerSecond > 0 ? formatBitRate(lane.breakEvenBytesPerSecond)
                                                   : "never")});
  }
  return fmt::format("{}\n{}\n{}\n", printable(fmt::format("{} ({})", dataset->name, dataset->sizeText())),
                     printable("Simulated on " + route.describe()), toAligned(table));
}

std::vector<Result> resultsOn(const Route& route, const std::vector<Row>& rows) {
  std::vector<Result> results = resultsOf(rows);
  std::map<std::pair<const Dataset*, uint64_t>, Lane> rawLanes;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    if (!canSimulate(row)) continue;
    Lane& raw = rawLanes[{row.dataset.get(), row.chunkBytes}];
    if (!raw.workload)
      raw = rawLane(std::make_shared<const Workload>(workloadOf(*row.dataset, row.chunkBytes)),
                    row.chunkBytes, route);
    const Lane lane = laneOf(row, raw.workload, route);
    results[i].onLink = {{lane.seconds, lane.noiseSeconds / lane.seconds}, raw.seconds};
  }
  return results;
}

}  // namespace packscope
