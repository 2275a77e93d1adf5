#include "core/tables/transfer_tables.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/tables/result_columns.h"
#include "core/transfer/what_if.h"
#include "core/words/result_words.h"
#include "core/words/transfer_words.h"

namespace packscope {
Columns<Lane> laneColumns(const Study& study) {
  using Of = const Lane&;
  const Route& route = study.route;
  return {{"dataset", always(study.dataset->name), "The input's name"},
          {"spec", &Lane::spec, "The configuration, or `none` for sending raw"},
          {"link", always(route.link.name), "The link's name"},
          {"schedule", always(std::string(nameOf(route.schedule))), "`pipelined` or `serial`"},
          {"chunk_bytes", &Lane::chunkBytes, "The chunk size, or 0 for whole messages"},
          {"threads", always(route.threads), "The codec's threads at each end"},
          {"original_bytes", always(study.dataset->measuredBytes), "The bytes that were measured"},
          {"wire_bytes", [](Of lane) { return static_cast<uint64_t>(lane.wireBytes); },
           "The bytes that cross the link"},
          {"seconds", [](Of lane) { return lane.seconds.median; }, "The simulated time"},
          {"local_seconds", always(route.bus.hasGpu() ? Cell(study.localSeconds) : Cell()),
           "The time with a local GPU. It is empty with `--bus none`."},
          {"speedup_vs_raw", [&](Of lane) { return study.speedup(lane); },
           "The time for raw data divided by this row's"},
          {"bottleneck", [](Of lane) { return std::string(lane.bottleneck); },
           "The part that would save the most time if it were faster"},
          {"break_even_mb_s",
           [](Of lane) { return lane.row ? Cell(lane.breakEvenBytesPerSecond / bytesPerMB) : Cell(); },
           "The bandwidth above which raw is at least as fast. It is 0 for a codec that never beats raw."},
          {"bandwidth_mb_s", always(route.link.bytesPerSecond / bytesPerMB), "The link's payload rate"},
          {"latency_us", always(route.link.latencySeconds * 1e6), "The link's latency, one way"},
          {"bus", always(route.bus.name), "The bus's name"},
          {"path", [&](Of lane) { return std::string(nameOf(lane.row ? Path::Staged : route.path)); },
           "`staged` or `direct`"},
          {"note", [&](Of lane) { return noteOn(study, lane); }, "What limits the figures"}};
}

Columns<Lane> withLastColumns(Columns<Lane> columns, const Study& study) {
  if (const uint64_t bytes = study.route.volumeBytes) {
    columns.emplace_back(
        "volume_bytes", always(bytes),
        "The value of `--volume`. This column and the next are there only with that option.");
    columns.emplace_back(
        "volume_seconds",
        [&study, bytes](const Lane& lane) {
          return secondsForVolume(study, lane, static_cast<double>(bytes));
        },
        "The time for that volume");
  }
  for (const char* name :
       {"error_bound", "max_error", "psnr_db", "error_item", "error_unit", "absolute_bound"}) {
    columns.emplace_back(
        name,
        [name](const Lane& lane) {
          return lane.isLossy() ? resultColumn(name).exact(resultOf(*lane.row)) : Cell();
        },
        resultColumn(name).meaning);
  }
  return columns;
}

Table transferTable(const Study& study) {
  Columns<Lane> columns = withLastColumns(laneColumns(study), study);
  const Route& route = study.route;
  columns.emplace_back("machine", always(study.dataset->siteName()), "The host of `--on`");
  columns.emplace_back("far_machine", always(route.farEnd ? placeOf(*route.farEnd) : ""),
                       "The host of `--far-end`");
  return tabulate(study.lanes, columns);
}

Table haloTable(const HaloStudy& study) {
  struct Point {
    const HaloStudy::Series& series;
    int side;
    int gpus;
    HaloTiming timing;
  };
  std::vector<Point> points;
  for (const HaloStudy::Series& series : study.series) {
    for (const auto& [place, timing] : series.timings)
      points.push_back({series, place.first, place.second, timing});
  }
  using Of = const Point&;
  return tabulate<Point>(
      points,
      {{"lattice_side", &Point::side, "The number of spins along a side of the cube"},
       {"gpus", &Point::gpus, "The number of GPUs"},
       {"link", [](Of point) { return point.series.link.name; }, "The link's name"},
       {"bus", always(study.route.bus.name), "The bus's name"},
       {"path", [](Of point) { return std::string(nameOf(point.series.path)); }, "`staged` or `direct`"},
       {"overlap", [](Of point) { return point.series.overlap; },
        "Whether the boundary travels while the rest is updated"},
       {"spec", [&](Of point) { return point.series.codec ? point.series.codec->text : "none"; },
        "The configuration, or `none` for sending raw"},
       {"ns_per_spin", [](Of point) { return point.timing.secondsPerSpin * 1e9; },
        "The time to update one spin, over all GPUs together"},
       {"efficiency", [](Of point) { return point.timing.efficiency; },
        "One GPU's time, divided by the number of GPUs and by their time"},
       {"note", always("simulated"), "Always `simulated`"}});
}

Table sendTable(const std::vector<wire::Trial>& trials, const Dataset& dataset,
                const wire::ClientSettings& settings) {
  using wire::Trial;
  return tabulate<Trial>(
      trials,
      {{"dataset", always(dataset.name), "The input's name"},
       {"spec", &Trial::spec, "The configuration, or `none` for sending raw"},
       {"chunk_bytes", always(settings.chunkBytes), "The chunk size"},
       {"threads", always(settings.hello.threads), "The codec's threads at each end"},
       {"original_bytes", always(dataset.measuredBytes), "The bytes that were sent, before compression"},
       {"wire_bytes", &Trial::wireBytes, "The bytes that crossed the link"},
       {"measured_seconds", &Trial::measuredSeconds, "The time that the transfer took"},
       {"predicted_seconds", &Trial::predictedSeconds, "The time that the model predicted"},
       {"error_pct", &Trial::errorPercent,
        "How much longer the prediction is than the measurement, in percent"},
       {"schedule", always(std::string(nameOf(settings.hello.schedule))), "`pipelined` or `serial`"},
       {"bandwidth_mb_s", [](const Trial& trial) { return trial.link.bytesPerSecond / bytesPerMB; },
        "The link's measured payload rate"},
       {"latency_us", [](const Trial& trial) { return trial.link.latencySeconds * 1e6; },
        "Its measured latency, one way"},
       {"note", [&](const Trial& trial) { return noteOn(trial, dataset); },
        "What limits the figures, such as a disturbed measurement"}});
}

std::string reportOn(const Study& study) {
  using Of = const Lane&;
  const auto number = &Cell::number;
  Columns<Lane> columns{
      {"spec", &Lane::name},
      {"chunk", [&](Of lane) { return number(chunkText(lane.chunkBytes)); }},
      {"on the wire", [&](Of lane) { return number(formatBytes(lane.wireBytes * volumeFactorOf(study))); }},
      {"time", [&](Of lane) { return number(timeIn(study, lane.seconds.median)); }},
      {"± %",
       [&](Of lane) { return number(lane.row ? fmt::format("{:.1f}", lane.seconds.interval * 100) : ""); }},
      {"against raw", [&](Of lane) { return number(formatNumber(study.speedup(lane)) + "× as fast"); }},
      {"bottleneck", [](Of lane) { return std::string(lane.bottleneck); }},
      {"break-even", [&](Of lane) {
         return number(!lane.row                          ? ""
                       : lane.breakEvenBytesPerSecond > 0 ? formatBitRate(lane.breakEvenBytesPerSecond)
                                                          : "never");
       }}};
  const auto volume = static_cast<double>(study.route.volumeBytes);
  std::string assumptions = (volume > 0 ? "Simulated for " + formatBytes(volume) + " on " : "Simulated on ") +
                            describe(study.route) + '.';
  if (study.route.bus.hasGpu()) {
    columns.insert(columns.end() - 2,
                   {"against local", [&](Of lane) {
                      return number(formatNumber(lane.seconds.median / study.localSeconds) + "× as long");
                    }});
    assumptions += " With a local GPU it takes " + timeIn(study, study.localSeconds) + '.';
  }
  return fmt::format("{}\n{}\n{}\n", printable(describeBriefly(*study.dataset)), printable(assumptions),
                     toAligned(tabulate(study.lanes, columns)));
}

Table readableTable(const std::vector<wire::Trial>& trials) {
  using Of = const wire::Trial&;
  const auto number = &Cell::number;
  return tabulate<wire::Trial>(
      trials,
      {{"spec", &wire::Trial::spec},
       {"on the wire", [&](Of trial) { return number(formatBytes(static_cast<double>(trial.wireBytes))); }},
       {"predicted", [&](Of trial) { return number(formatDuration(trial.predictedSeconds)); }},
       {"measured", [&](Of trial) { return number(formatDuration(trial.measuredSeconds)); }},
       {"error", [&](Of trial) { return number(fmt::format("{:+.1f}%", trial.errorPercent())); }},
       {"against raw",
        [&](Of trial) {
          return number(formatNumber(trials[0].measuredSeconds / trial.measuredSeconds) + "× as fast");
        }},
       {"note", [](Of trial) { return std::string(trial.isDisturbed ? "disturbed" : ""); }}});
}

}  // namespace packscope
