#include "ui/views/lane_plot.h"

#include "ui/support/text.h"

namespace packscope {

PlotAxis bandwidthAxis() {
  return {.title = "Link bandwidth (payload, log)",
          .logarithmic = true,
          .format = [](double bits) { return withoutTrailingZeros(qt(formatBitRate(bits / bitsPerByte))); },
          .unit = "b/s"};
}

PlotAxis timeAxis() {
  return {.title = "Time (log)",
          .logarithmic = true,
          .format = [](double seconds) { return withoutTrailingZeros(qt(formatWait(seconds))); },
          .unit = "s"};
}

QString linkTooltip(const Link& link) {
  return detailsTooltip(
      qt(link.title),
      {{"Payload rate", qt(formatBitRate(link.bytesPerSecond))},
       {"Latency, one way", qt(formatDuration(link.latencySeconds))}},
      link.source.empty() ? QString() : qt("Basis: " + link.basis + ". Source: " + link.source + '.'));
}

ErrorBound boundOf(const Lane& lane) { return lane.row ? lane.row->bound : ErrorBound(); }

Status statusOf(const Lane& lane) { return lane.row ? lane.row->status : Status::Ok; }

Marker laneMarker(const Lane& lane, const Theme& theme) {
  return lane.row ? markerOf(*lane.row, theme) : Marker{theme.muted};
}

PlotLine laneCurve(const Lane& lane, bool isSelected, bool winsSomewhere, const Theme& theme) {
  const QColor color = laneMarker(lane, theme).color;
  PlotLine line{qt(lane.label()), {}, theme.tinted(color, winsSomewhere ? 0.85 : 0.3), 1};
  if (isSelected || !lane.row) line = {line.name, {}, color, lane.row ? 2.6 : 1.6};
  line.drawFor(boundOf(lane));
  return line;
}

PlotBox winnerBox(const QString& name, const Lane& lane, Interval x, Interval y, const Theme& theme) {
  return {name,
          x,
          y,
          theme.tinted(laneMarker(lane, theme).color, lane.row ? 0.3 : 0.14),
          qt(lane.label()),
          qt(lane.name()),
          qt(lane.label()),
          boundOf(lane),
          true};
}

}  // namespace packscope
