#include "ui/transfer/lane_grid.h"

#include "ui/support/text.h"
#include "ui/transfer/bandwidth_plot.h"

namespace packscope {
namespace {

GridCell cellOf(const Study& study, const Lane& lane, int column) {
  const Theme& theme = currentTheme();
  const double speedup = study.speedup(lane);
  Marker marker = laneMarker(lane, theme);
  marker.hollow = lane.row && lane.row->status != Status::Ok;
  switch (column) {
    case 0: return {.text = qt(lane.label()), .marker = marker, .bold = &lane == &study.best()};
    case 1: return {qt(formatDuration(lane.seconds.median)), lane.seconds.median};
    case 2:
      return {.text = QString::number(speedup, 'f', 2) + "×",
              .sortValue = speedup,
              .color = study.beatsRaw(lane)                      ? theme.good
                       : tied(lane.seconds, study.raw().seconds) ? theme.text
                                                                 : theme.danger};
    case 3: return {.text = qt(lane.bottleneck), .color = theme.muted};
    default:
      return lane.row
                 ? GridCell{lane.breakEvenBytesPerSecond > 0 ? qt(formatBitRate(lane.breakEvenBytesPerSecond))
                                                             : "never",
                            lane.breakEvenBytesPerSecond}
                 : GridCell{};
  }
}

QString tooltipOf(const Study& study, const Lane& lane) {
  QList<std::pair<QString, QString>> rows{{"Time", qt(formatDuration(lane.seconds.median))},
                                          {"On the wire", qt(formatBytes(lane.wireBytes))},
                                          {"Bottleneck", qt(lane.bottleneck)}};
  if (study.route.bus.hasGpu()) rows.emplace_back("With a local GPU", qt(formatDuration(study.localSeconds)));
  if (lane.row) rows.emplace_back("Breaks even at", cellOf(study, lane, 4).text);
  return detailsTooltip(qt(lane.label()), rows);
}

}  // namespace

Grid laneGrid(const std::shared_ptr<const Study>& study) {
  Grid grid{{{"Codec", 104, false},
             {"Time", 74},
             {"vs raw", 62},
             {"Bottleneck", 86, false},
             {"Break-even", 88, true, "Above this bandwidth, raw is as fast"}},
            {},
            [study](int row, int column) { return cellOf(*study, study->lanes[row], column); },
            [study](int row) { return tooltipOf(*study, study->lanes[row]); }};
  for (const Lane& lane : study->lanes) grid.ids << qt(lane.spec());
  return grid;
}

}  // namespace packscope
