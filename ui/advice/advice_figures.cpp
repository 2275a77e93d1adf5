#include "ui/advice/advice_figures.h"

#include <QLocale>

#include "core/words/advice_words.h"
#include "ui/parts/lane_plot.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

std::vector<const Advice::Entry*> entriesWithBars(const Advice& advice, const QString& selected,
                                                  int mostBars) {
  const Recommendation& found = advice.found;
  std::set<const Lane*> lanes{&found.study.raw(), &found.today()};
  if (found.hasAnswer()) lanes.insert(&found.best());
  if (const Advice::Entry* entry = advice.entryOf(selected)) lanes.insert(entry->lane);
  const auto lossless = std::ranges::find_if(
      advice.entries, [](const Advice::Entry& entry) { return !entry.isRuledOut && !entry.lane->isLossy(); });
  if (lossless != advice.entries.end()) lanes.insert(lossless->lane);
  for (const bool isRuledOut : {false, true}) {
    for (const Advice::Entry& entry : advice.entries) {
      if (entry.isRuledOut == isRuledOut && std::ssize(lanes) < mostBars) lanes.insert(entry.lane);
    }
  }
  std::vector<const Advice::Entry*> entries;
  for (const Advice::Entry& entry : advice.entries) {
    if (lanes.contains(entry.lane)) entries.push_back(&entry);
  }
  return entries;
}

struct BarPart {
  QString name;
  double cost;
  QColor color;
};

// The small parts come first, where no marker covers them.
QList<BarPart> barPartsOf(const Advice& advice, const Lane& lane, const Theme& theme) {
  if (!advice.isStorage())
    return {{"time", advice.found.costOf(lane), lane.row ? laneMarker(lane, theme).color : theme.faint}};
  const auto [keeping, writing, reading] = advice.found.storageCostOf(lane);
  return {{"writing", writing, theme.series(1)},
          {"reading", reading, theme.series(3)},
          {"keeping", keeping, theme.series(0)}};
}

PlotAxis costAxis(const Advice& advice) {
  const QString volume = withoutTrailingZeros(qt(formatBytes(static_cast<double>(advice.found.costBytes()))));
  if (advice.isStorage())
    return {.title = "Cost of " + volume,
            .format = [](double money) { return '$' + QLocale(QLocale::English).toString(money, 'g', 9); },
            .unit = "$"};
  return {.title = "Simulated time for " + volume,
          .format = [](double seconds) { return withoutTrailingZeros(qt(formatWait(seconds))); },
          .unit = "s"};
}

Figure adviceFigureOf(const AdvicePtr& advice, const Plot& plot, const Theme& theme) {
  return {.theme = theme, .plots = {plot}, .details = [advice](const QString& id) {
            return advice->detailsOf(id);
          }};
}

// From a little below the least that a winner saves, or below nothing, to the most.
Interval savingsShown(const Reach& reach) {
  Interval shown{0, 0};
  for (const Sweep::Lead& lead : reach.leads) {
    for (size_t i = 0; i < reach.values.size(); ++i) {
      if (reach.values[i] < lead.from || reach.values[i] > lead.to) continue;
      const double percent = reach.savings[lead.lane][i] * 100;
      shown = {std::min(shown.low, percent), std::max(shown.high, percent)};
    }
  }
  const double span = std::max(shown.high - shown.low, 10.0);
  return {shown.high - span * 1.15, shown.high + span * 0.12};
}

}  // namespace

Figure costFigure(const AdvicePtr& advice, const QString& selected, int mostBars, const Theme& theme) {
  if (advice->entries.empty()) return emptyFigure("There are no finalists.");
  const Recommendation& found = advice->found;
  const std::vector<const Advice::Entry*> entries = entriesWithBars(*advice, selected, mostBars);
  constexpr double faded = 0.22;
  const double strength = advice->isStorage() ? 0.8 : 0.6;
  Plot plot{.x = costAxis(*advice), .pointsEndBars = true};
  plot.x.range = {0, found.costOf(*entries.back()->lane) * 1.3};
  for (const Advice::Entry* entry : entries) {
    const Lane& lane = *entry->lane;
    const auto row = static_cast<double>(-plot.y.names.size());
    plot.y.names << Tick{row, entry->label};
    double end = 0;
    for (const auto& [name, cost, color] : barPartsOf(*advice, lane, theme)) {
      if (cost <= 0) continue;
      plot.boxes << PlotBox{.name = name,
                            .x = {end, end + cost},
                            .y = {row - 0.33, row + 0.33},
                            .fill = theme.tinted(color, entry->isRuledOut ? faded : strength),
                            .id = entry->id,
                            .bound = boundOf(lane)};
      end += cost;
    }
    plot.points << PlotPoint{{found.costOf(lane), row},
                             laneMarker(lane, theme),
                             qt(costText(found, lane)),
                             entry->id,
                             {},
                             &lane == advice->advised() || &lane == &found.today(),
                             entry->label,
                             boundOf(lane)};
  }
  plot.y.range = {plot.y.names.back().value - 0.6, 0.6};
  plot.rules << PlotRule{found.costOf(found.today()), Qt::Vertical, {}};

  if (advice->isStorage()) {
    for (const BarPart& part : barPartsOf(*advice, found.today(), theme))
      plot.legend << LegendEntry{part.name, {theme.tinted(part.color, strength)}, LegendEntry::Kind::Box};
  }
  if (std::ranges::any_of(entries, &Advice::Entry::isRuledOut))
    plot.legend << LegendEntry{
        "faded: misses a rule", {theme.tinted(theme.muted, faded)}, LegendEntry::Kind::Box};
  if (std::ranges::any_of(entries, &Lane::isLossy, &Advice::Entry::lane))
    plot.legend << LegendEntry{"lossy", {.color = theme.muted, .signs = Marker::Lossy}};
  return adviceFigureOf(advice, plot, theme);
}

Figure reachFigure(const AdvicePtr& advice, const QString& selected, const Theme& theme) {
  if (!advice->reach) return emptyFigure("Without an answer there is no range over which it holds.");
  const Recommendation& found = advice->found;
  const Reach& reach = *advice->reach;
  const double unit = advice->isStorage() ? 1 : bitsPerByte;
  const Interval shown = savingsShown(reach);
  const Interval strip{shown.high, shown.high + (shown.high - shown.low) * 0.16};
  Plot plot{.x = advice->isStorage() ? PlotAxis{"Months kept (log)", true} : bandwidthAxis(),
            .y = {.title = found.asStored ? "Saving against now" : "Saving against raw",
                  .range = Interval{shown.low, strip.high},
                  .format =
                      [shown](double percent) {
                        return percent > shown.high ? QString() : QString::number(percent + 0.0) + '%';
                      },
                  .unit = "%"}};
  plot.x.range = {reach.values.front() * unit, reach.values.back() * unit};

  for (size_t i = 0; i < found.study.lanes.size(); ++i) {
    const Lane& lane = found.study.lanes[i];
    const bool isSelected = advice->entryOf(lane).id == selected;
    PlotLine line =
        laneCurve(lane, isSelected, std::ranges::count(reach.leads, i, &Sweep::Lead::lane) > 0, theme);
    if (isProvisional(lane) && !lane.isLossy() && !isSelected) line.style = Qt::DotLine;
    for (size_t step = 0; step < reach.values.size(); ++step)
      line.values << QPointF(reach.values[step] * unit, reach.savings[i][step] * 100);
    plot.lines.insert(line.width > 1 ? plot.lines.size() : 0, line);
    if (line.width > 1 && std::ranges::max(reach.savings[i]) * 100 > shown.low)
      plot.legend << LegendEntry{
          .name = line.name, .marker = {line.color}, .kind = LegendEntry::Kind::Line, .style = line.style};
  }
  if (found.asStored) plot.rules << PlotRule{0, Qt::Horizontal, advice->entryOf(found.today()).label};
  for (const Sweep::Lead& lead : reach.leads) {
    const Lane& lane = found.study.lanes[lead.lane];
    PlotBox box = winnerBox("best", lane, {lead.from * unit, lead.to * unit}, strip, theme);
    box.id = advice->entryOf(lane).id;
    if (!lane.row) box.text = "no sure gain";
    plot.boxes << box;
  }
  const Lane& best = found.best();
  plot.points << PlotPoint{{reach.asked * unit, found.savingOf(best) * 100},
                           laneMarker(best, theme),
                           advice->isStorage() ? "your months" : "your link",
                           advice->entryOf(best).id,
                           {},
                           true,
                           qt(best.label()),
                           boundOf(best)};
  if (std::ranges::count(plot.lines, Qt::DotLine, &PlotLine::style) > 0)
    plot.legend << LegendEntry{.name = "provisional",
                               .marker = {theme.muted},
                               .kind = LegendEntry::Kind::Line,
                               .style = Qt::DotLine};
  plot.legend << LegendEntry{
      "top strip: the winner", {theme.tinted(theme.muted, 0.25)}, LegendEntry::Kind::Box};
  return adviceFigureOf(advice, plot, theme);
}

}  // namespace packscope
