#include "ui/lossy/error_figure.h"

#include <cmath>

#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/charts/scale.h"
#include "ui/parts/result_plot.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

PlotAxis errorAxis(ErrorMeasure measure, bool isPercent) {
  if (measure == ErrorMeasure::Psnr) return {"PSNR (dB)"};
  return {QString("%1 (%2, log)")
              .arg(measure == ErrorMeasure::Bound ? "Error bound" : "Largest error",
                   isPercent ? "% of the range" : "absolute"),
          true,
          {},
          [isPercent](double error) { return QString::number(error) + (isPercent ? "%" : ""); }};
}

// The name goes where the lines lie furthest apart, at the loosest bound.
void addSeries(Plot& plot, const ErrorSweep::Series& series, ErrorMeasure measure, const Theme& theme) {
  const QString name = qt(series[0].spec.label());
  const bool isBoundOnAxis = measure == ErrorMeasure::Bound;
  PlotLine line{name, {}, theme.tinted(markerOf(series[0], theme).color, 0.8), 1.6, lossyLine};
  for (const Result& result : series) {
    const std::optional<double> error = errorOf(result, measure);
    if (!error) continue;
    PlotPoint point = pointOf(result, Metric::Ratio, Metric::Ratio, theme);
    point.value.setX(*error);
    point.marker.hollow = point.prominent = false;  // No speed is shown.
    point.series = std::exchange(point.label, isBoundOnAxis ? "" : qt("±" + result.bound.text()));
    plot.points << point;
    line.values << point.value;
  }
  if (line.values.isEmpty()) return;
  plot.points.back().label = isBoundOnAxis ? name : plot.points.back().series;
  plot.points.back().prominent = true;
  plot.lines << line;
}

// The labels need room beside the loosest bound.
void makeRoomForNames(Plot& plot) {
  if (plot.points.isEmpty()) return;
  const auto [least, most] =
      std::ranges::minmax(plot.points, {}, [](const PlotPoint& point) { return point.value.x(); });
  const double low = least.value.x();
  const double high = most.value.x();
  if (plot.x.logarithmic) {
    const double span = std::max(high / low, 10.0);
    plot.x.range = {low / std::pow(span, 0.07), high * std::pow(span, 0.3)};
  } else {
    const double span = std::max(high - low, 20.0);
    plot.x.range = {low - 0.45 * span, high + 0.07 * span};
  }
}

void shareRatioAxis(QList<Plot>& plots) {
  std::vector<double> ratios;
  for (const Plot& plot : std::as_const(plots)) {
    for (const PlotPoint& point : plot.points) ratios.push_back(point.value.y());
    for (const PlotRule& rule : plot.rules) ratios.push_back(rule.value);
  }
  const Interval range = Scale(plots[0].y, ratios).shownValues();
  for (Plot& plot : plots) plot.y.range = range;
}

}  // namespace

Figure errorFigure(const ErrorSweep& sweep, const Run& run, ErrorMeasure measure,
                   const QSet<QString>& hiddenCodecs, const Theme& theme) {
  Figure figure{.theme = theme,
                .title = qt(titleOf(sweep.lossy[0].within({}), sweep.lossy[0].chunkBytes > 0)) +
                         ": ratio against error",
                .caption = qt(captionOf(run)),
                .notice = qt(noticeOn(run)),
                .legend = codecLegend(sweep.lossy, hiddenCodecs, theme)};
  for (const bool isPercent :
       distinct(sweep.lossy, [](const Result& result) { return result.bound.isPercent; })) {
    Plot plot{.x = errorAxis(measure, isPercent), .y = axisFor({Metric::Ratio, true}, {})};
    for (ErrorSweep::Series series : sweep.series) {
      std::erase_if(series, [&](const Result& result) { return result.bound.isPercent != isPercent; });
      if (!series.empty() && !hiddenCodecs.contains(qt(series[0].spec.codec->name)))
        addSeries(plot, series, measure, theme);
    }
    makeRoomForNames(plot);
    if (const auto& best = sweep.lossless)
      plot.rules << PlotRule{best->ratio(), Qt::Horizontal,
                             qt("lossless: " + best->label() + ", " + formatNumber(best->ratio()))};
    plot.legend = keyToMarks(plot, theme);
    plot.emptyText =
        hiddenCodecs.isEmpty() ? "No value has moved." : "Click a codec in the legend to show it again.";
    figure.plots << plot;
  }
  if (figure.plots.size() > 1) shareRatioAxis(figure.plots);
  figure.columns = static_cast<int>(figure.plots.size());
  return figure;
}

}  // namespace packscope
