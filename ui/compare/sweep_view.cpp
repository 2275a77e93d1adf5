#include "ui/compare/sweep_view.h"

#include "ui/parts/result_plot.h"
#include "ui/support/text.h"

namespace packscope {

Plot seriesPlot(Plot axes, const std::vector<std::vector<Result>>& series, const QSet<QString>& hiddenCodecs,
                const Theme& theme,
                const std::function<PlotPoint(const std::vector<Result>&, const Result&)>& pointFor) {
  Plot plot = std::move(axes);
  for (const std::vector<Result>& one : series) {
    const Spec& spec = one[0].spec;
    if (hiddenCodecs.contains(qt(spec.codec->name)) || spec.isPlainCopy()) continue;
    PlotLine line{qt(one[0].label()), {}, theme.tinted(markerOf(*spec.codec, theme).color, 0.8), 1.4};
    line.drawFor(one[0].bound);
    for (const Result& result : one) {
      PlotPoint point = pointFor(one, result);
      point.interval.setX(0);
      point.prominent = &result == &one.back();
      if (!point.prominent) point.series = std::exchange(point.label, {});
      plot.points << point;
      line.values << point.value;
    }
    plot.lines << line;
  }
  plot.legend << keyToMarks(plot, theme);
  return plot;
}

}  // namespace packscope
