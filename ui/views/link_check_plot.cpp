#include "ui/views/link_check_plot.h"

#include "core/words/result_words.h"
#include "ui/support/text.h"
#include "ui/views/bandwidth_plot.h"

namespace packscope {

CheckedLink::CheckedLink(wire::LinkCheck finished)
    : check(std::move(finished)), curves(check.rates[0].trials.size()) {
  const double highest = check.rates.front().link.link.bytesPerSecond * 2;
  for (size_t trial = 0; trial < curves.size(); ++trial) {
    for (double rate = check.rates.back().link.link.bytesPerSecond / 2; rate < highest; rate *= 1.15) {
      curves[trial] << QPointF(rate * 8, check.predictedAt(trial, rate));
    }
  }
}

Figure CheckedLink::figure(const Theme& theme) const {
  Plot plot{.x = bandwidthAxis(), .y = timeAxis()};
  Figure figure{
      .theme = theme,
      .title = qt(check.request.dataset->title) + " on a real link",
      .notice = "Lines are predicted, points measured. Neither has bus, kernel or application time." +
                qt(gapsOf(*check.request.dataset)),
      .details = [](const QString& id) { return id; }};
  for (size_t i = 0; i < curves.size(); ++i) {
    const Lane lane{check.rates[0].trials[i].row};
    const Marker marker = laneMarker(lane, theme);
    figure.legend << LegendEntry{qt(lane.label()), marker};
    plot.lines << PlotLine{qt(lane.label()) + ", predicted", curves[i], marker.color, 1.6};
    for (const auto& [link, trials] : check.rates) {
      const wire::Trial& trial = trials[i];
      // The id is the tooltip itself.
      plot.points << PlotPoint{{link.link.bytesPerSecond * 8, trial.measuredSeconds},
                               marker,
                               QString::asprintf("%+.1f%%", trial.errorPercent()),
                               detailsTooltip(qt(lane.label() + " at " + link.link.title),
                                              {{"Predicted", qt(formatDuration(trial.predictedSeconds))},
                                               {"Measured", qt(formatDuration(trial.measuredSeconds))}}),
                               {},
                               true,
                               qt(lane.label())};
    }
  }
  figure.plots << plot;
  return figure;
}

}  // namespace packscope
