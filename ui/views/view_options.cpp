#include "ui/views/view_options.h"

#include "ui/support/text.h"

namespace packscope {

bool Zoom::fits(const Figure& figure) const {
  if (panel > figure.plots.size()) return false;
  const Plot& plot = figure.plots[panel - 1];
  return (!plot.x.logarithmic || x.low > 0) && (!plot.y.logarithmic || y.low > 0);
}

Figure zoomed(Figure figure, const std::vector<Zoom>& zooms) {
  for (const Zoom& zoom : zooms) {
    if (!zoom.fits(figure)) continue;
    figure.plots[zoom.panel - 1].x.range = zoom.x;
    figure.plots[zoom.panel - 1].y.range = zoom.y;
  }
  return figure;
}

bool isHidden(const QSet<QString>& hidden, const QString& name) {
  if (hidden.isEmpty()) return false;
  const QString whole = name.toLower();
  const QString start = whole.section(": ", 0, 0);
  return hidden.contains(whole) || hidden.contains(start) || hidden.contains(plainPrefix + start);
}

bool isHidden(const QSet<QString>& hidden, const RowKey& row) {
  if (row.isLossy() && hidden.contains("lossy")) return true;
  return !hidden.isEmpty() && (hidden.contains(qt(row.spec.codec->name)) ||
                               hidden.contains(qt(row.spec.text)) || isHidden(hidden, qt(row.label())));
}

std::vector<Metric> ViewOptions::xMetrics() const {
  return bothSpeeds ? std::vector{Metric::CompressSpeed, Metric::DecompressSpeed} : std::vector{xMetric()};
}

Shortlist ViewOptions::fullShortlist() const {
  Shortlist full = shortlist;
  for (const Metric across : xMetrics()) {
    if (frontierOnly) full.frontiers.emplace_back(across, y);
  }
  return full;
}

bool ViewOptions::needsLinkTimes() const {
  return x == Metric::LinkTime || y == Metric::LinkTime || shortlist.by == Metric::LinkTime ||
         std::ranges::count(shortlist.requirements, Metric::LinkTime, &Requirement::metric) > 0;
}

}  // namespace packscope
