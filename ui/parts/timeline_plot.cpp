#include "ui/parts/timeline_plot.h"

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
void addRow(Plot& plot, const QString& name, const std::vector<Span>& spans, const QList<Stage>& stages,
            const Theme& theme) {
  const double row = plot.y.names.isEmpty() ? 0 : plot.y.names.back().value - 1;
  plot.y.names << Tick{row, name};
  const double finest = plot.x.range->high / 4000;
  for (const Stage stage : stages) {
    for (const bool returning : {false, true}) {
      const qsizetype first = plot.boxes.size();
      const QColor fill =
          theme.tinted(colorOf(stage, theme), returning && stage != Stage::Latency ? 0.55 : 1);
      for (const Span& span : spans) {
        if (span.stage != stage || span.returning != returning || span.end == span.start) continue;
        Interval* last = plot.boxes.size() > first ? &plot.boxes.back().x : nullptr;
        if (last && span.start - last->high < finest && span.end - span.start < 4 * finest) {
          last->high = std::max(last->high, span.end);
        } else {
          plot.boxes << PlotBox{{span.start, span.end}, {row - 0.4, row + 0.4}, fill};
        }
      }
    }
  }
}

void addLane(Plot& plot, const QString& name, const Timeline::Track& track, const Theme& theme) {
  const auto uses = [&](Stage stage) {
    return std::ranges::any_of(
        track.spans, [stage](const Span& span) { return span.stage == stage && span.end > span.start; });
  };
  const qsizetype firstRow = plot.y.names.size();
  const qsizetype firstBox = plot.boxes.size();
  if (uses(Stage::Compress)) addRow(plot, name + ": compress", track.spans, {Stage::Compress}, theme);
  if (uses(Stage::Link)) addRow(plot, name + ": link", track.spans, {Stage::Latency, Stage::Link}, theme);
  if (uses(Stage::Decompress)) addRow(plot, name + ": decompress", track.spans, {Stage::Decompress}, theme);
  if (uses(Stage::Bus) || uses(Stage::Application))
    addRow(plot,
           name + (uses(Stage::Application) ? ": app, bus"
                   : uses(Stage::Kernel)    ? ": bus, GPU"
                                            : ": bus"),
           track.spans, {Stage::Application, Stage::Kernel, Stage::Bus}, theme);

  const Interval rows{plot.y.names.back().value - 0.5, plot.y.names[firstRow].value + 0.5};
  plot.boxes.insert(firstBox, {{0, track.seconds}, rows, theme.tinted(theme.text, 0.06)});
  const double labelWidth = plot.x.range->high * 0.1;
  plot.boxes << PlotBox{{track.seconds, track.seconds + labelWidth},
                        {(rows.low + rows.high) / 2 - 0.6, (rows.low + rows.high) / 2 + 0.6},
                        Qt::transparent,
                        qt(formatDuration(track.seconds))};
  plot.lines << PlotLine{{{track.seconds, rows.low}, {track.seconds, rows.high}}, theme.text, 1.4};
}

}  // namespace

Timeline::Timeline(const Study& study, const Lane& lane) : codecLabel(qt(lane.label())) {
  local.seconds = simulateLocal(*study.raw().workload, study.route, {&local.spans});
  raw.seconds = study.raw().simulate(study.route, {&raw.spans});
  if (lane.row) coded.seconds = lane.simulate(study.route, {&coded.spans});
}

Figure timelineFigure(const Timeline& timeline, const Theme& theme) {
  Plot plot{
      .x = {.range =
                Interval{0, std::max({timeline.local.seconds, timeline.raw.seconds, timeline.coded.seconds}) *
                                1.12},
            .format = [](double seconds) { return withoutTrailingZeros(qt(formatDuration(seconds))); }}};
  if (timeline.local.seconds > 0) addLane(plot, "local", timeline.local, theme);
  addLane(plot, "raw", timeline.raw, theme);
  if (!timeline.coded.spans.empty()) addLane(plot, timeline.codecLabel, timeline.coded, theme);
  plot.y.range = {plot.y.names.back().value - 0.6, 0.6};

  Figure figure{.theme = theme, .plots = {plot}};
  for (const Stage stage : {Stage::Application, Stage::Compress, Stage::Link, Stage::Latency,
                            Stage::Decompress, Stage::Bus, Stage::Kernel}) {
    if (std::ranges::count(timeline.raw.spans, stage, &Span::stage) == 0) continue;
    figure.legend << LegendEntry{qt(nameOf(stage)), {colorOf(stage, theme)}, LegendEntry::Kind::Box};
  }
  figure.legend << LegendEntry{
      "paler: on the way back", {theme.tinted(colorOf(Stage::Link, theme), 0.55)}, LegendEntry::Kind::Box};
  return figure;
}

}  // namespace packscope
