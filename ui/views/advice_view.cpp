#include <fmt/format.h>

#include <QLocale>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/recommend/known_rows.h"
#include "core/tables/advice_tables.h"
#include "core/words/advice_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/advice.h"
#include "ui/views/lane_plot.h"
#include "ui/views/view.h"

namespace packscope {
namespace {

std::vector<const Advice::Entry*> entriesWithBars(const Advice& advice, const QString& selected,
                                                  int mostBars) {
  const Recommendation& found = advice.found;
  std::set<const Lane*> lanes{&found.study.raw(), &found.asStored()};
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
    return {.title = "Cost of " + volume +
                     qt(fmt::format(" for {:g} months", advice.found.question.storage.months)),
            .format =
                [](double money) {
                  const auto [unit, letter] = money >= 1e6   ? std::pair(1e6, "M")
                                              : money >= 1e4 ? std::pair(1e3, "k")
                                                             : std::pair(1.0, "");
                  return '$' + QLocale(QLocale::English).toString(money / unit, 'g', 9) + letter;
                },
            .unit = "$"};
  return {.title = "Simulated time for " + volume,
          .format = [](double seconds) { return withoutTrailingZeros(qt(formatWait(seconds))); },
          .unit = "s"};
}

// From a little below the least that a winner saves, or below nothing, to the most.
Interval savingsShown(const SensitivitySweep& reach) {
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

// A bar for each of the cheapest, up to `mostBars`. Raw, the files as they are, the best, the best without
// loss and the selected one are always among them. The ids are those of the advice's entries.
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
                             &lane == advice->advised() || &lane == &found.asStored(),
                             entry->label,
                             boundOf(lane)};
  }
  plot.y.range = {plot.y.names.back().value - 0.6, 0.6};

  if (advice->isStorage()) {
    constexpr double leastVisibleShare = 0.005;
    for (const BarPart& part : barPartsOf(*advice, found.asStored(), theme)) {
      if (std::ranges::any_of(plot.boxes, [&](const PlotBox& box) {
            return box.name == part.name && box.x.high - box.x.low >= leastVisibleShare * plot.x.range->high;
          }))
        plot.legend << LegendEntry{part.name, {theme.tinted(part.color, strength)}, LegendEntry::Kind::Box};
    }
  }
  if (std::ranges::any_of(entries, &Advice::Entry::isRuledOut))
    plot.legend << LegendEntry{
        "faded: misses a rule", {theme.tinted(theme.muted, faded)}, LegendEntry::Kind::Box};
  if (std::ranges::any_of(entries, &Lane::isLossy, &Advice::Entry::lane))
    plot.legend << LegendEntry{"lossy", {.color = theme.muted, .signs = Marker::Lossy}};
  return {.theme = theme, .plots = {plot}};
}

// What each saves at other bandwidths or months, under a strip of the winners.
Figure reachFigure(const AdvicePtr& advice, const QString& selected, const Theme& theme) {
  if (!advice->reach) return emptyFigure("Without an answer there is no range over which it holds.");
  const Recommendation& found = advice->found;
  const SensitivitySweep& reach = *advice->reach;
  const double unit = advice->isStorage() ? 1 : bitsPerByte;
  const Interval shown = savingsShown(reach);
  const Interval strip{shown.high, shown.high + (shown.high - shown.low) * 0.16};
  Plot plot{.x = advice->isStorage() ? PlotAxis{"Months kept (log)", true} : bandwidthAxis(),
            .y = {.title = found.storedLane ? "Saving against now" : "Saving against raw",
                  .range = Interval{shown.low, 2 * strip.high - strip.low},
                  .format =
                      [shown](double percent) {
                        return percent > shown.high ? QString() : QString::number(percent + 0.0) + '%';
                      },
                  .unit = "%"}};
  plot.x.range = {reach.values.front() * unit, reach.values.back() * unit};

  for (size_t i = 0; i < found.study.lanes.size(); ++i) {
    if (std::ranges::max(reach.savings[i]) * 100 <= shown.low) continue;
    const Lane& lane = found.study.lanes[i];
    const bool isSelected = advice->entryOf(lane).id == selected;
    PlotLine line =
        laneCurve(lane, isSelected, std::ranges::count(reach.leads, i, &Sweep::Lead::lane) > 0, theme);
    if (statusOf(lane) != Status::Ok && !lane.isLossy() && !isSelected) line.style = Qt::DotLine;
    for (size_t step = 0; step < reach.values.size(); ++step)
      line.values << QPointF(reach.values[step] * unit, reach.savings[i][step] * 100);
    plot.lines.insert(line.width > 1 ? plot.lines.size() : 0, line);
    if (line.width > 1)
      plot.legend << LegendEntry{
          .name = line.name, .marker = {line.color}, .kind = LegendEntry::Kind::Line, .style = line.style};
  }
  if (found.storedLane) plot.rules << PlotRule{0, Qt::Horizontal, advice->entryOf(found.asStored()).label};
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
  return {.theme = theme, .plots = {plot}};
}

QString leftOutOf(const Findings& findings) {
  std::vector<std::string> failures;
  for (const Row& row : findings.failed) failures.push_back(row.label() + " (" + row.problem + ')');
  return failures.empty() ? QString() : qt(" Left out: " + firstFew(failures, ", ", 2) + '.');
}

// Empty if the run's own rows can answer, once there are any.
QString whyRowsCannotAnswer(const Findings& rows, const Question& question, const ViewInput& input) {
  if (!rows.dataset->hasFewMessages())
    return "It has too many messages for advice. Put its lines in batches, or take a smaller sample.";
  if (canAnswerForFormat(rows, question)) return {};
  return qt(
      titleOf(*question.format) +
      " cuts and codes the data in its own way, which these rows do not measure. " +
      (input.isLive
           ? "Click the button “Find the best” to see what " + titleOf(*question.format) + " can do."
           : "Find the best or 'packscope-cli recommend --json' is needed for that, on the data itself."));
}

// Of a run's own rows, `all` were at hand.
std::string whatWasConsidered(const Findings& ranked, const Findings& all, const ViewInput& input) {
  if (input.advice->search) return describeSearch(ranked);
  const std::string configurations =
      counted(distinct(ranked.rows, &Row::name).size(), "configuration", "configurations");
  if (!input.advice->tried.empty()) return "The search goes on; it has tried " + configurations + '.';
  const char* lossy = hasLossyRows(all.rows) && !hasLossyRows(ranked.rows) ? ", and no lossy row" : "";
  return input.isLive
             ? fmt::format("Only what is ticked was considered ({}{}); Find the best tries all.",
                           configurations, lossy)
             : fmt::format("Only what this run measured was considered ({}{}).", configurations, lossy);
}

ViewResult drawAdvice(const ResultsPtr& results, const ViewInput& input) {
  const std::shared_ptr<const AdviceAsked> asked = input.advice;
  if (!asked) return {.whyEmpty = "Find the best has no answer here yet."};
  if (!asked->search && !input.dataset) return {};
  std::vector<Row> rows = asked->tried;
  std::ranges::copy_if(results->run.rows, std::back_inserter(rows), [&](const RowKey& key) {
    return std::ranges::count(asked->tried, key, &Row::key) == 0;
  });
  Question question = asked->question;
  question.route.farEnd = nullptr;  // Advice is for two ends that are alike.
  const Findings findings =
      asked->search ? asked->search->findings : findingsAmong(rows, input.dataset, question);
  if (!asked->search) {
    if (const QString why = whyRowsCannotAnswer(findings, question, input);
        !why.isEmpty() || findings.rows.empty())
      return {.verdict = why.section(". ", -1), .isEarly = true, .whyEmpty = why, .choices = [] {
                return Choices();
              }};
  }
  const auto advice = std::make_shared<const Advice>(findings, question, boundsOfAdvice(results->run, input));
  const Recommendation& found = advice->found;
  const QString selected = advice->entryOf(input.selected) ? input.selected
                           : found.hasAnswer()             ? advice->entryOf(found.best()).id
                                                           : QString();
  const bool isEarly = !asked->search && (!asked->tried.empty() || hasEstimates(findings.rows) ||
                                          std::ranges::count(rows, Status::Pending, &Row::status) > 0);
  const std::string finding = adviceOn(found);
  const QString verdict = qt(about(*found.study.dataset, isEarly && input.isMeasuring) + finding);
  const QString limits =
      qt(limitsOf(found) + ' ' + whatWasConsidered(found.findings, findings, input)).trimmed() +
      leftOutOf(found.findings);
  const QString notice = qt(noticeOn(results->run));

  ViewResult result{.verdict = verdict,
                    .isEarly = isEarly || asked->isForOtherFigures,
                    .whyEmpty = qt(finding),
                    .remark = (limits + ' ' + notice).trimmed(),
                    .finding = finding,
                    .grid = adviceGrid(advice),
                    .selected = selected,
                    .study = advice,
                    .choices = [advice] { return choicesOf(advice); }};
  result.charts = [=](const Theme& theme) {
    return QList{costFigure(advice, selected, asked->mostBars, theme), reachFigure(advice, selected, theme)};
  };
  if (!found.hasAnswer()) return result;
  result.table = [advice] { return recommendationTable(advice->found); };
  result.figure = [=](const Theme& theme) {
    Figure figure = costFigure(advice, selected, AdviceAsked().mostBars, theme);
    figure.plots << reachFigure(advice, selected, theme).plots;
    figure.columns = 1;
    figure.title = qt(advice->found.study.dataset->title + ": the best for " +
                      (advice->isStorage() ? "" : "a ") + std::string(nameOf(question.goal)));
    figure.notice = (QString(asked->isForOtherFigures ? otherFiguresText : "") + ' ' + notice).trimmed();
    figure.caption = verdict + ' ' + limits + ' ' +
                     qt(describe(question) + describeRules(question) + ' ' + captionOf(results->run));
    return figure;
  };
  return result;
}

// A search measures for itself.
std::vector<RowKey> adviceRows(const ViewInput& input) {
  if (!input.advice || input.advice->search || !input.dataset) return {};
  const Ticked& ticked = input.ticked;
  std::vector<RowKey> rows = ticked.loss.addTo(
      planRows({input.dataset}, ticked.specs, input.options.chunkBytes.value_or(ticked.chunkBytes)));
  std::ranges::move(planScaling(rows, input.advice->question.modelled().threads), std::back_inserter(rows));
  return rows;
}

}  // namespace

View adviceView() { return {"advice", "Advice", View::Scope::OneDataset, adviceRows, drawAdvice}; }

}  // namespace packscope
