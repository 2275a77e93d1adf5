#include "ui/transfer/lane_grid.h"

#include "core/transfer/what_if.h"
#include "ui/parts/result_grid.h"
#include "ui/parts/result_plot.h"
#include "ui/support/text.h"
#include "ui/transfer/bandwidth_plot.h"

namespace packscope {
namespace {

GridCell nameCell(const Study& study, const Lane& lane) {
  Marker marker = laneMarker(lane, currentTheme());
  marker.hollow = isProvisional(lane);
  return {.text = qt(lane.label()), .marker = marker, .bold = &lane == &study.best()};
}

GridCell speedupCell(const Study& study, const Lane& lane) {
  const Theme& theme = currentTheme();
  return {.text = QString::number(study.speedup(lane), 'f', 2) + "×",
          .sortValue = study.speedup(lane),
          .color = study.beatsRaw(lane)                      ? theme.good
                   : tied(lane.seconds, study.raw().seconds) ? theme.text
                                                             : theme.danger};
}

GridCell breakEvenCell(const Lane& lane) {
  const double rate = lane.breakEvenBytesPerSecond;
  return lane.row ? GridCell{rate > 0 ? qt(formatBitRate(rate)) : "never", rate} : GridCell{};
}

QString tooltipOf(const Study& study, const Lane& lane) {
  QList<std::pair<QString, QString>> rows{{"Time", qt(formatDuration(lane.seconds.median))},
                                          {"On the wire", qt(formatBytes(lane.wireBytes))},
                                          {"Bottleneck", qt(lane.bottleneck)}};
  if (study.route.bus.hasGpu()) rows.emplace_back("With a local GPU", qt(formatDuration(study.localSeconds)));
  if (lane.row) rows.emplace_back("Breaks even at", breakEvenCell(lane).text);
  if (lane.isLossy()) rows << lossRows(resultOf(*lane.row));
  return detailsTooltip(qt(lane.label()), rows);
}

}  // namespace

Grid laneGrid(const std::shared_ptr<const Study>& study) {
  using Of = const Lane&;
  return gridOf<Lane>(
      {study, &study->lanes},
      {{codecHeader(study->lanes, &Lane::label), [study](Of lane) { return nameCell(*study, lane); }},
       {{"Time", 74, true, "For the volume, if you gave one"},
        [study](Of lane) {
          const auto volume = static_cast<double>(study->route.volumeBytes);
          const double seconds = volume > 0 ? secondsForVolume(*study, lane, volume) : lane.seconds.median;
          return GridCell{qt(formatWait(seconds)), seconds};
        }},
       {{"vs raw", 62}, [study](Of lane) { return speedupCell(*study, lane); }},
       {{"Bottleneck", 86, false},
        [](Of lane) { return GridCell{.text = qt(lane.bottleneck), .color = currentTheme().muted}; }},
       {{"Break-even", 88, true, "Above this bandwidth, raw is as fast"}, breakEvenCell}},
      [](Of lane) { return qt(lane.name()); }, [study](Of lane) { return tooltipOf(*study, lane); });
}

}  // namespace packscope
