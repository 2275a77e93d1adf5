#include "ui/views/bandwidth_plot.h"

#include "core/os/parallel.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

// Builds the plot; x is in bits a second.
class BandwidthPlot {
 public:
  BandwidthPlot(const SweptStudy& swept, bool showTime, const Theme& theme)
      : swept_(swept), study_(swept.study), sweep_(swept.sweep), showTime_(showTime), theme_(theme) {}

  Plot build(const Lane& selected) {
    plot_.x = bandwidthAxis();
    plot_.x.range = {Sweep::lowest * bitsPerByte, Sweep::highest * bitsPerByte * 1.15};
    plot_.y = showTime_ ? timeAxis() : PlotAxis{.title = "Speed-up against raw", .format = [](double factor) {
                                                  return QString::number(factor) + "×";
                                                }};
    addCurves(selected);
    addLinks();
    addWinners();
    return plot_;
  }

 private:
  double valueOf(double seconds, double rawSeconds) const {
    return showTime_ ? seconds : rawSeconds / seconds;
  }

  void addCurves(const Lane& selected) {
    for (size_t i = 0; i < study_.lanes.size(); ++i) {
      const Lane& lane = study_.lanes[i];
      const bool wins = std::ranges::count(sweep_.leads, i, &Sweep::Lead::lane) > 0;
      PlotLine line = laneCurve(lane, &lane == &selected, wins, theme_);
      for (size_t step = 0; step < sweep_.bandwidths.size(); ++step) {
        line.values << QPointF(sweep_.bandwidths[step] * bitsPerByte,
                               valueOf(sweep_.seconds[i][step], sweep_.seconds[0][step]));
      }
      if (wins || line.width > 1)
        highest_ = std::max(highest_, std::ranges::max(line.values, {}, &QPointF::y).y());
      plot_.lines.insert(line.width > 1 ? plot_.lines.size() : 0, line);
    }
    if (showTime_ && study_.route.bus.hasGpu())
      plot_.lines << PlotLine{
          "local GPU",
          {{plot_.x.range->low, study_.localSeconds}, {plot_.x.range->high, study_.localSeconds}},
          theme_.good,
          1.4,
          Qt::DotLine};
  }

  // Each has its own latency, so it need not lie on a curve.
  void addLinks() {
    const auto add = [&](const Link& link, const Lane& lane, double value, bool chosen) {
      QString label = qt(link.title).replace("InfiniBand", "IB");
      plot_.points << PlotPoint{{link.bytesPerSecond * bitsPerByte, value},
                                laneMarker(lane, theme_),
                                label,
                                "link:" + qt(link.name),
                                {},
                                chosen,
                                qt(lane.label()),
                                boundOf(lane)};
      highest_ = std::max(highest_, value);
    };
    add(study_.route.link, study_.best(), valueOf(study_.best().seconds.median, study_.raw().seconds.median),
        true);
    for (const auto& [link, winner] : swept_.namedLinks) {
      if (link.name != study_.route.link.name)
        add(link, study_.lanes[winner.lane], valueOf(winner.seconds, winner.rawSeconds), false);
    }
  }

  void addWinners() {
    const double low =
        showTime_ ? (study_.route.bus.hasGpu() ? study_.localSeconds : sweep_.seconds[0].back()) / 1.6 : 0;
    const auto atHeight = [&](double share) {
      return showTime_ ? low * std::pow(highest_ / low, share) : highest_ * share;
    };
    plot_.y.range = {low, atHeight(1.26)};
    for (const Sweep::Lead& lead : sweep_.leads) {
      const Lane& lane = study_.lanes[lead.lane];
      const double from = lead.from * bitsPerByte;
      const bool rawFromHere = !lane.row && &lead == &sweep_.leads.back();
      plot_.boxes << winnerBox(
          "fastest", lane,
          {from, &lead == &sweep_.leads.back() ? plot_.x.range->high : lead.to * bitsPerByte},
          {atHeight(1.14), atHeight(1.26)}, theme_);
      if (rawFromHere && sweep_.leads.size() > 1)
        plot_.boxes.back().text = "no sure gain from " + qt(formatBitRate(lead.from));
      if (rawFromHere)
        plot_.lines << PlotLine{
            "raw from here", {{from, low}, {from, atHeight(1.14)}}, theme_.muted, 1.1, Qt::DashLine};
    }
  }

  const SweptStudy& swept_;
  const Study& study_;
  const Sweep& sweep_;
  bool showTime_;
  const Theme& theme_;
  Plot plot_;
  double highest_ = 0;
};

QString detailsOf(const SweptStudy& swept, const QString& id) {
  for (const auto& [link, winner] : swept.namedLinks) {
    if (id != "link:" + qt(link.name)) continue;
    return linkTooltip(link) + detailsTooltip("Fastest: " + qt(swept.study.lanes[winner.lane].label()),
                                              {{"Its time", qt(formatDuration(winner.seconds))},
                                               {"Raw", qt(formatDuration(winner.rawSeconds))}});
  }
  QList<std::pair<QString, QString>> ranges;
  QString label;
  for (const Sweep::Lead& lead : swept.sweep.leads) {
    if (id != qt(swept.study.lanes[lead.lane].name())) continue;
    label = qt(swept.study.lanes[lead.lane].label());
    ranges.emplace_back("Fastest from", qt(formatBitRate(lead.from) + " to " + formatBitRate(lead.to)));
  }
  return ranges.isEmpty() ? linkTooltip(swept.study.route.link) : detailsTooltip(label, ranges);
}

}  // namespace

SweptStudy::SweptStudy(Study measured, std::vector<Link> links) : study(std::move(measured)), sweep(study) {
  namedLinks.resize(links.size());
  inParallel(links.size(), [&](size_t i) {
    namedLinks[i] = {links[i], winnerOn(study, study.route.withLink(links[i]))};
  });
}

Figure bandwidthFigure(const SweptStudy& swept, const Lane& selected, bool showTime, const Theme& theme) {
  using Kind = LegendEntry::Kind;
  Plot plot = BandwidthPlot(swept, showTime, theme).build(selected);
  plot.legend = {{"raw", {theme.muted}, Kind::Line}};
  if (selected.row)
    plot.legend << LegendEntry{.name = qt(selected.label()),
                               .marker = laneMarker(selected, theme),
                               .kind = Kind::Line,
                               .style = selected.isLossy() ? lossyLine : Qt::SolidLine};
  plot.legend << LegendEntry{"other codecs", {theme.border}, Kind::Line};
  if (std::ranges::any_of(swept.study.lanes, &Lane::isLossy))
    plot.legend << LegendEntry{
        .name = "lossy", .marker = {theme.muted}, .kind = Kind::Line, .style = lossyLine};
  if (showTime && swept.study.route.bus.hasGpu())
    plot.legend << LegendEntry{
        .name = "local GPU", .marker = {theme.good}, .kind = Kind::Line, .style = Qt::DotLine};
  plot.legend << LegendEntry{"a link's best", {theme.muted}}
              << LegendEntry{"top strip: the fastest there", {theme.tinted(theme.muted, 0.25)}, Kind::Box};
  return {.theme = theme, .plots = {plot}, .details = [&swept](const QString& id) {
            return detailsOf(swept, id);
          }};
}

}  // namespace packscope
