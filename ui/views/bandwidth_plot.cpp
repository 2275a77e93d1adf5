#include "ui/views/bandwidth_plot.h"

#include <QHash>

#include "core/transfer/what_if.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

QString linkId(const Link& link) { return "link:" + qt(link.name); }

// Builds the plot; x is in bits a second.
class BandwidthPlot {
 public:
  BandwidthPlot(const SweptStudy& swept, bool showTime, const Theme& theme)
      : swept_(swept), study_(swept.study), sweep_(swept.sweep), showTime_(showTime), theme_(theme) {}

  Plot build(const Lane& selected, const std::vector<Link>& offered) {
    plot_.x = bandwidthAxis();
    plot_.x.range = {sweep_.bandwidths.front() * bitsPerByte, sweep_.bandwidths.back() * bitsPerByte * 1.15};
    plot_.y = showTime_ ? timeAxis() : PlotAxis{.title = "Speed-up against raw", .format = [](double factor) {
                                                  return QString::number(factor) + "×";
                                                }};
    if (showTime_ && study_.route.volumeBytes)
      plot_.y.title = "Time for " + qt(formatBytes(static_cast<double>(study_.route.volumeBytes))) + " (log)";
    for (const size_t lane : lanesToDraw(selected)) addCurve(lane, &study_.lanes[lane] == &selected);
    if (showTime_ && study_.route.bus.hasGpu()) addLocalGpu();
    for (const auto& [link, winner] : swept_.links) noteValue(valueOf(winner.seconds, winner.rawSeconds));
    low_ = showTime_ ? low_ / 1.6 : 0;
    plot_.y.range = {low_, atHeight(1.4)};  // With a row for the names of narrow bands.
    plot_.y.format = [format = plot_.y.format, strip = atHeight(1.14)](double value) {
      return value < strip ? format(value) : QString();
    };
    addLinks();
    addOffered(offered);
    addWinners();
    return plot_;
  }

 private:
  double valueOf(double seconds, double rawSeconds) const {
    return showTime_ ? seconds * volumeFactorOf(study_) : rawSeconds / seconds;
  }

  void noteValue(double value) {
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }

  double atHeight(double share) const {
    return showTime_ ? low_ * std::pow(high_ / low_, share) : high_ * share;
  }

  // Raw, the winners on the links with what the verdict holds them against, those that lead the longest, and
  // the selected one. That comes last, so that the others keep their colours.
  std::vector<size_t> lanesToDraw(const Lane& selected) const {
    constexpr size_t enough = 5;
    std::vector<size_t> lanes{0};
    const auto add = [&](const Lane* lane) {
      const auto index = static_cast<size_t>(lane ? lane - study_.lanes.data() : 0);
      if (std::ranges::count(lanes, index) == 0) lanes.push_back(index);
    };
    for (const WinnerOnLink& asked : swept_.links) add(&study_.lanes[asked.winner.lane]);
    add(study_.best().isLossy() ? &study_.bestWithoutLoss() : study_.bestWithoutOurs(study_.best()));
    std::vector<Sweep::Lead> leads = sweep_.leads;
    std::ranges::stable_sort(leads, {}, [](const Sweep::Lead& lead) { return lead.from / lead.to; });
    for (const Sweep::Lead& lead : leads) {
      if (lanes.size() < enough) add(&study_.lanes[lead.lane]);
    }
    add(&selected);
    return lanes;
  }

  // The levels of one codec would all have its colour.
  QColor newColorFor(const Lane& lane) {
    const QColor own = laneMarker(lane, theme_).color;
    const auto mixed = [&](const QColor& other, float share) {
      return QColor::fromRgbF(std::lerp(own.redF(), other.redF(), share),
                              std::lerp(own.greenF(), other.greenF(), share),
                              std::lerp(own.blueF(), other.blueF(), share));
    };
    const std::array shades{own, mixed(theme_.text, 0.55F), mixed(theme_.series(10), 0.7F),
                            mixed(theme_.series(4), 0.7F)};
    return colors_[&lane] = shades.at(colorUses_[own.rgb()]++ % shades.size());
  }

  Marker markerFor(const Lane& lane) const {
    Marker marker = laneMarker(lane, theme_);
    marker.color = colors_.value(&lane, marker.color);
    return marker;
  }

  void addCurve(size_t index, bool isSelected) {
    const Lane& lane = study_.lanes[index];
    PlotLine line{qt(lane.label()), {}, newColorFor(lane), isSelected && lane.row ? 2.6 : 1.6};
    line.drawFor(boundOf(lane));
    for (size_t step = 0; step < sweep_.bandwidths.size(); ++step) {
      line.values << QPointF(sweep_.bandwidths[step] * bitsPerByte,
                             valueOf(sweep_.seconds[index][step], sweep_.seconds[0][step]));
      noteValue(line.values.back().y());
    }
    // Speed-ups lie furthest apart on slow links, and times on fast ones.
    line.namedNear = showTime_ ? plot_.x.range->high / 3 : plot_.x.range->low * 2;
    plot_.lines << line;
  }

  void addLocalGpu() {
    const double seconds = valueOf(study_.localSeconds, 0);
    const Interval across = plot_.x.range.value_or(Interval());
    plot_.lines << PlotLine{.name = "local GPU",
                            .values = {{across.low, seconds}, {across.high, seconds}},
                            .color = theme_.good,
                            .width = 1.4,
                            .style = Qt::DotLine,
                            .namedNear = across.low};
    noteValue(seconds);
  }

  // Each has its own latency, so it need not lie on a curve.
  void addLinks() {
    for (const auto& [link, winner] : swept_.links) {
      const Lane& lane = study_.lanes[winner.lane];
      const QString name = qt(link.title);
      const QPointF at(link.bytesPerSecond * bitsPerByte, valueOf(winner.seconds, winner.rawSeconds));
      const std::string figure = showTime_  ? timeIn(study_, winner.seconds)
                                 : lane.row ? formatNumber(at.y(), 2) + "×"
                                            : "raw";
      plot_.lines.prepend({name, {{at.x(), low_}, at}, theme_.faint});
      plot_.points << PlotPoint{at,   markerFor(lane), name + ": " + qt(figure), linkId(link), {}, true,
                                name, boundOf(lane)};
    }
  }

  // Along the axis, and above each other where their rates are alike.
  void addOffered(const std::vector<Link>& links) {
    std::vector<double> rates;
    for (const Link& link : links) {
      if (link.name == study_.route.link.name) continue;
      const auto below = static_cast<double>(std::ranges::count_if(
          rates, [&](double rate) { return std::abs(std::log(rate / link.bytesPerSecond)) < 0.16; }));
      rates.push_back(link.bytesPerSecond);
      plot_.points << PlotPoint{.value = {link.bytesPerSecond * bitsPerByte, atHeight(0.03 + 0.04 * below)},
                                .marker = {theme_.faint},
                                .label = qt(link.title),
                                .id = linkId(link),
                                .prominent = false,
                                .isQuiet = true};
    }
    if (!rates.empty())
      plot_.legend << LegendEntry{"other links", {theme_.faint}}.explained(
          "The dots along the axis. Hover over one for its name, and click it to choose it.");
  }

  void addWinners() {
    for (const Sweep::Lead& lead : sweep_.leads) {
      const Lane& lane = study_.lanes[lead.lane];
      const bool isLast = &lead == &sweep_.leads.back();
      PlotBox box = winnerBox("fastest", lane,
                              {lead.from * bitsPerByte, isLast ? plot_.x.range->high : lead.to * bitsPerByte},
                              {atHeight(1.14), atHeight(1.26)}, theme_);
      if (lane.row)
        box.fill = theme_.tinted(colors_.contains(&lane) ? colors_[&lane] : newColorFor(lane), 0.3);
      box.text = "fastest: " + box.text;
      if (isLast && !lane.row && sweep_.leads.size() > 1) return addEndOfGain(box);
      plot_.boxes << box;
    }
  }

  // Raw wins from the highest break-even on. Before that a codec leads, but not surely.
  void addEndOfGain(PlotBox raw) {
    const double breakEven =
        std::ranges::max_element(study_.lanes, {}, &Lane::breakEvenBytesPerSecond)->breakEvenBytesPerSecond;
    PlotBox unsure = raw;
    raw.x.low = unsure.x.high = std::clamp(breakEven * bitsPerByte, raw.x.low, raw.x.high);
    raw.text = "raw from " + qt(formatBitRate(raw.x.low / bitsPerByte));
    unsure.text = "too close to call";
    unsure.shortText = "unsure";
    unsure.fill = theme_.tinted(theme_.muted, 0.06);
    for (const PlotBox& box : {unsure, raw}) {
      if (box.x.low < box.x.high) plot_.boxes << box;
    }
  }

  const SweptStudy& swept_;
  const Study& study_;
  const Sweep& sweep_;
  bool showTime_;
  const Theme& theme_;
  Plot plot_;
  double low_ = HUGE_VAL;
  double high_ = 0;
  QHash<const Lane*, QColor> colors_;
  QHash<QRgb, size_t> colorUses_;
};

QString detailsOf(const SweptStudy& swept, const std::vector<Link>& offered, const QString& id) {
  const Study& study = swept.study;
  for (const auto& [link, winner] : swept.links) {
    if (id != linkId(link)) continue;
    return detailsTooltip("Fastest: " + qt(study.lanes[winner.lane].label()),
                          {{"Its time", qt(timeIn(study, winner.seconds))},
                           {"Raw", qt(timeIn(study, winner.rawSeconds))}}) +
           linkTooltip(link);
  }
  if (const auto link = std::ranges::find(offered, id, linkId); link != offered.end())
    return linkTooltip(*link);
  QList<std::pair<QString, QString>> ranges;
  QString label;
  for (const Sweep::Lead& lead : swept.sweep.leads) {
    if (id != qt(study.lanes[lead.lane].name())) continue;
    label = qt(study.lanes[lead.lane].label());
    ranges.emplace_back(lead.lane ? "Fastest from" : "No sure gain from",
                        qt(formatBitRate(lead.from) + " to " + formatBitRate(lead.to)));
  }
  return detailsTooltip(label, ranges);
}

}  // namespace

SweptStudy::SweptStudy(Study measured, const std::vector<Link>& otherLinks)
    : study(std::move(measured)), sweep(study, otherLinks) {
  const Lane& best = study.best();
  links = {
      {study.route.link,
       {static_cast<size_t>(&best - study.lanes.data()), best.seconds.median, study.raw().seconds.median}}};
  for (const Link& link : otherLinks) links.push_back({link, winnerOn(study, study.route.withLink(link))});
}

Figure bandwidthFigure(const SweptStudy& swept, const Lane& selected, bool showTime, const Theme& theme,
                       const std::vector<Link>& offered) {
  Plot plot = BandwidthPlot(swept, showTime, theme).build(selected, offered);
  if (std::ranges::count(plot.lines, lossyLine, &PlotLine::style) > 0)
    plot.legend << LegendEntry{
        .name = "lossy",
        .marker = {theme.muted},
        .kind = LegendEntry::Kind::Line,
        .style = lossyLine,
        .meaning = "Each value may move by the amount after the ± in the curve's name."};
  Figure figure{
      .theme = theme, .plots = {plot}, .details = std::bind_front(detailsOf, std::cref(swept), offered)};
  for (const Lane& lane : swept.study.lanes) {
    if (lane.row) figure.codecs << qt(lane.row->spec.codec->name);
  }
  return figure;
}

}  // namespace packscope
