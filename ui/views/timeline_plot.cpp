#include "ui/views/timeline_plot.h"

#include <algorithm>
#include <map>

#include "core/transfer/what_if.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

QColor colorOf(Stage stage, const Theme& theme) {
  switch (stage) {
    case Stage::Application: return theme.faint;
    case Stage::Compress: return theme.series(1);
    case Stage::Decompress: return theme.series(2);
    case Stage::Link: return theme.series(0);
    case Stage::Bus: return theme.series(3);
    case Stage::Kernel: return theme.series(5);
    default: return theme.series(4);
  }
}

// Spans too close to tell apart are joined, so that a million calls are still few boxes.
std::vector<Span> joinedSpans(const std::vector<Span>& spans, double finest) {
  std::map<std::pair<Stage, bool>, std::vector<Span>> byKind;
  for (const Span& span : spans) {
    if (span.end == span.start) continue;
    std::vector<Span>& same = byKind[{span.stage, span.returning}];
    if (!same.empty() && span.start - same.back().end < finest && span.end - span.start < 4 * finest) {
      same.back().end = std::max(same.back().end, span.end);
    } else {
      same.push_back(span);
    }
  }
  std::vector<Span> joined;
  for (const auto& [kind, same] : byKind) joined.insert(joined.end(), same.begin(), same.end());
  return joined;
}

QString meaningOf(Stage stage) {
  switch (stage) {
    case Stage::Application: return "The program's own work between its transfers.";
    case Stage::Compress: return "The codec packs a chunk at the sending end.";
    case Stage::Decompress: return "The codec unpacks it at the other end.";
    case Stage::Link: return "Bytes are on the wire.";
    case Stage::Bus: return "A copy between the host's memory and the GPU, over PCIe.";
    case Stage::Kernel: return "The GPU works on a chunk.";
    default: return "Waiting for a signal to cross the link.";
  }
}

// Stages that are busy for a share of the time lie on each other, each as high as its share.
void addRow(Plot& plot, const QString& name, const Timeline::Track& track, const QList<Stage>& stages,
            const Theme& theme) {
  const double row = plot.y.names.isEmpty() ? 0 : plot.y.names.back().value - 1;
  double busy = 0;
  for (const Stage stage : stages) {
    Interval height{row - 0.4, row + 0.4};
    if (const auto share = track.busyShares.find(stage); share != track.busyShares.end()) {
      height.low += 0.8 * busy;
      busy = std::min(busy + share->second, 1.0);
      height.high = std::max(row - 0.4 + 0.8 * busy, height.low + 0.03);
    }
    for (const Span& span : track.spans) {
      if (span.stage != stage) continue;
      plot.boxes << PlotBox{
          qt(nameOf(stage)) + (span.returning ? ": back" : ""),
          {span.start, span.end},
          height,
          theme.tinted(colorOf(stage, theme), span.returning && stage != Stage::Latency ? 0.55 : 1)};
    }
  }
  plot.y.names << Tick{row,
                       track.busyShares.empty() ? name : name + QString::asprintf(", %.0f%%", busy * 100)};
}

// Its time is the one that the study has, as in the verdict.
Timeline::Track trackForVolume(const Study& study, const Lane* lane) {
  const Workload& workload = *study.raw().workload;
  const double share = lane ? lane->seconds.median : study.localSeconds;
  Timeline::Track track{.seconds = share * volumeFactorOf(study)};
  const Route route = lane && lane->row ? study.route.forCodec() : study.route;
  const bool isOneAfterAnother = route.schedule == Schedule::Serial && workload.isOneUpload();
  double start = 0;
  for (const auto& [stage, seconds] : busySeconds(workload, lane ? lane->coding.get() : nullptr, route)) {
    const double end =
        isOneAfterAnother ? std::min(start + seconds / share * track.seconds, track.seconds) : track.seconds;
    track.spans.push_back({stage, false, 0, start, end});
    if (isOneAfterAnother) {
      start = end;
    } else {
      track.busyShares[stage] = seconds / share;
    }
  }
  return track;
}

void addLane(Plot& plot, const QString& name, const Timeline::Track& track, const Theme& theme) {
  const auto uses = [&](Stage stage) {
    return std::ranges::any_of(
        track.spans, [stage](const Span& span) { return span.stage == stage && span.end > span.start; });
  };
  const qsizetype firstRow = plot.y.names.size();
  const qsizetype firstBox = plot.boxes.size();
  if (uses(Stage::Compress)) addRow(plot, name + ": compress", track, {Stage::Compress}, theme);
  if (uses(Stage::Link)) addRow(plot, name + ": link", track, {Stage::Latency, Stage::Link}, theme);
  if (uses(Stage::Decompress)) addRow(plot, name + ": decompress", track, {Stage::Decompress}, theme);
  if (uses(Stage::Bus) || uses(Stage::Application))
    addRow(plot,
           name + (uses(Stage::Application) ? ": app, bus"
                   : uses(Stage::Kernel)    ? ": bus, GPU"
                                            : ": bus"),
           track, {Stage::Application, Stage::Kernel, Stage::Bus}, theme);

  const Interval rows{plot.y.names.back().value - 0.5, plot.y.names[firstRow].value + 0.5};
  plot.boxes.insert(firstBox, {name, {0, track.seconds}, rows, theme.tinted(theme.text, 0.06)});
  plot.points << PlotPoint{{track.seconds, (rows.low + rows.high) / 2},
                           {theme.text, 9},
                           qt(formatWait(track.seconds)),
                           {},
                           {},
                           true,
                           name + ": done"};
  plot.lines << PlotLine{
      name + ": done", {{track.seconds, rows.low}, {track.seconds, rows.high}}, theme.text, 1.4};
}

}  // namespace

Timeline::Timeline(const Study& study, const Lane& lane)
    : codecLabel(qt(lane.label())), volumeBytes(study.route.volumeBytes) {
  if (volumeBytes) {
    local = trackForVolume(study, nullptr);
    raw = trackForVolume(study, &study.raw());
    if (lane.row) coded = trackForVolume(study, &lane);
    return;
  }
  local.seconds = simulateLocal(*study.raw().workload, study.route, {&local.spans});
  raw.seconds = study.raw().simulate(study.route, {&raw.spans});
  if (lane.row) coded.seconds = lane.simulate(study.route, {&coded.spans});
  const double finest = std::max({local.seconds, raw.seconds, coded.seconds}) / 3500;
  for (Track* track : {&local, &raw, &coded}) track->spans = joinedSpans(track->spans, finest);
}

Figure timelineFigure(const Timeline& timeline, const Theme& theme) {
  Plot plot{.x = {.range = Interval{0, std::max({timeline.local.seconds, timeline.raw.seconds,
                                                 timeline.coded.seconds}) *
                                           1.28},
                  .format = [](double seconds) { return withoutTrailingZeros(qt(formatWait(seconds))); },
                  .unit = "s"}};
  plot.x.title = !timeline.volumeBytes
                     ? "Time from the start"
                     : "Time for " + qt(formatBytes(static_cast<double>(timeline.volumeBytes))) +
                           (timeline.raw.busyShares.empty() ? "" : ", and how busy each stage is");
  if (timeline.local.seconds > 0) addLane(plot, "local", timeline.local, theme);
  addLane(plot, "raw", timeline.raw, theme);
  if (!timeline.coded.spans.empty()) addLane(plot, timeline.codecLabel, timeline.coded, theme);
  plot.y.range = {plot.y.names.back().value - 0.6, 0.6};

  const auto has = [&](const auto& test) {
    return std::ranges::any_of(
        std::array{&timeline.local, &timeline.raw, &timeline.coded},
        [&](const Timeline::Track* track) { return std::ranges::any_of(track->spans, test); });
  };
  for (const Stage stage : {Stage::Application, Stage::Compress, Stage::Link, Stage::Latency,
                            Stage::Decompress, Stage::Bus, Stage::Kernel}) {
    if (has([stage](const Span& span) { return span.stage == stage; }))
      plot.legend << LegendEntry{qt(nameOf(stage)), {colorOf(stage, theme)}, LegendEntry::Kind::Box}
                         .explained(meaningOf(stage));
  }
  if (has([](const Span& span) { return span.returning && span.stage != Stage::Latency; })) {
    plot.legend << LegendEntry{"paler: on the way back",
                               {theme.tinted(colorOf(Stage::Link, theme), 0.55)},
                               LegendEntry::Kind::Box}
                       .explained("What the GPU sends back goes through the same stages.");
  }
  return {.theme = theme, .plots = {plot}};
}

}  // namespace packscope
