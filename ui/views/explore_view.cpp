#include <map>

#include "core/analysis/frontier.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/tables/result_tables.h"
#include "core/words/conclusions.h"
#include "core/words/overview.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/models/input.h"
#include "ui/support/text.h"
#include "ui/views/result_grid.h"
#include "ui/views/result_plot.h"
#include "ui/views/view.h"

namespace packscope {
namespace {

// Through the prominent points of one bound. Only the lossless one tells what is beaten.
void addFrontier(Plot& plot, const ErrorBound& bound, bool isAboveTheBeaten, const Theme& theme) {
  PlotLine frontier{.name = "Pareto frontier",
                    .values = {},
                    .color = theme.tinted(theme.accent, 0.5),
                    .width = bound ? 1.8 : 2.5,
                    .shadeBelow = isAboveTheBeaten && !bound};
  frontier.drawFor(bound);
  for (const PlotPoint& point : std::as_const(plot.points)) {
    if (point.prominent && point.bound == bound) frontier.values << point.value;
  }
  std::ranges::sort(frontier.values, {}, &QPointF::x);
  plot.lines << frontier;
  if (frontier.values.size() > 1 && plot.legend.isEmpty())
    plot.legend << LegendEntry{frontier.name, {frontier.color}, LegendEntry::Kind::Line}.explained(
        "The results that no other beats on both axes, so the ones to choose from.\n"
        "Whatever lies in the shade is beaten. Each error bound has a dashed frontier of its own.");
}

// The levels of one codec whose other settings are the same lie on one line.
QList<PlotLine> levelLines(const std::vector<Result>& results, const QList<PlotPoint>& points,
                           const Theme& theme) {
  std::map<std::tuple<std::string, std::vector<int64_t>, ErrorBound>, std::map<int, qsizetype>> series;
  for (qsizetype i = 0; i < points.size(); ++i) {
    const Spec& spec = results[i].spec;
    series[{spec.steps.text() + spec.codec->name, spec.values, results[i].bound}][spec.level] = i;
  }
  QList<PlotLine> lines;
  for (const auto& [key, levels] : series) {
    PlotLine line{"levels of " + qt(results[levels.begin()->second].spec.codec->name),
                  {},
                  theme.tinted(points[levels.begin()->second].marker.color, 0.6)};
    line.drawFor(std::get<ErrorBound>(key));
    for (const auto& [level, i] : levels) line.values << points[i].value;
    lines << line;
  }
  return lines;
}

// From each plain point to its variants: with steps, or of another build. None leads out of its bound.
QList<PlotLine> variantLines(const std::vector<Result>& results, const QList<PlotPoint>& points,
                             const Theme& theme) {
  std::map<std::pair<std::string, ErrorBound>, QPointF> plain;
  for (qsizetype i = 0; i < points.size(); ++i)
    plain[{results[i].spec.text, results[i].bound}] = points[i].value;
  QList<PlotLine> lines;
  for (qsizetype i = 0; i < points.size(); ++i) {
    const Spec& spec = results[i].spec;
    const auto from = plain.find(
        {spec.steps.isEmpty() ? spec.textWithoutBuild() : spec.textWithoutSteps(), results[i].bound});
    if (from != plain.end() && from->first.first != spec.text)
      lines << PlotLine{"plain to variant",
                        {from->second, points[i].value},
                        theme.tinted(points[i].marker.color, 0.8),
                        1,
                        Qt::DotLine,
                        false,
                        false,
                        results[i].bound};
  }
  return lines;
}

// What the codecs are held against: the data as it is stored, memcpy, and sending it raw.
QList<PlotRule> rulesFor(const std::vector<Result>& results, Metric metric, Qt::Orientation direction) {
  for (const Result& result : results) {
    if (metric == Metric::Ratio && result.storedBytes.value_or(0) > 0) {
      const double ratio =
          static_cast<double>(result.originalBytes) / static_cast<double>(*result.storedBytes);
      return {{ratio, direction, qt("as stored now, " + formatNumber(ratio))}};
    }
    if (metric == Metric::LinkTime && result.onLink)
      return {{result.onLink->rawSeconds * 1e3, direction,
               qt("raw, " + formatDuration(result.onLink->rawSeconds))}};
    if (infoOf(metric).kind == MetricInfo::Speed && result.spec.isPlainCopy())
      return {{valueOf(result, metric)->median, direction,
               qt("memcpy, " + figureOf(result, metric) + " MB/s"), false}};
  }
  return {};
}

// It says so if what is hidden would have changed it.
QString conclusionOfShown(const std::vector<Result>& results, Metric x, Metric y,
                          const ViewOptions& options) {
  const auto of = [&](const std::vector<Result>& some) {
    return qt(conclusionOn(some, y, x, options.route.link.title));
  };
  const QString ofAll = of(results);
  const QString shown =
      options.hiddenNames.isEmpty() ? ofAll : of(withoutHidden(results, options.hiddenNames));
  return shown == ofAll || shown.isEmpty()
             ? shown
             : "without " + namesLeftOut(results, options.hiddenNames) + ", " + shown;
}

Plot scatter(std::vector<Result> results, const AxisChoice& x, const AxisChoice& y,
             const ViewOptions& options, const Theme& theme) {
  const QString conclusion = conclusionOfShown(results, x.metric, y.metric, options);
  std::erase_if(results, [&](const Result& result) {
    return !valueOf(result, x.metric) || !valueOf(result, y.metric) || isHidden(options.hiddenNames, result);
  });
  Plot plot{.x = axisFor(x, options.route), .y = axisFor(y, options.route)};
  const QList<PlotRule> rules =
      rulesFor(results, y.metric, Qt::Horizontal) + rulesFor(results, x.metric, Qt::Vertical);
  std::erase_if(results, [](const Result& result) { return result.spec.isPlainCopy(); });
  if (results.empty()) return plot;
  plot.rules = rules;
  plot.notes = {{"better", infoOf(x.metric).higherIsBetter(), infoOf(y.metric).higherIsBetter()}};
  plot.conclusion = conclusion;

  const std::vector<bool> onIt = onFrontier(results, x.metric, y.metric);
  for (size_t i = 0; i < results.size(); ++i) {
    plot.points << pointOf(results[i], x.metric, y.metric, theme);
    plot.points.back().prominent = onIt[i];
  }
  for (const ErrorBound& bound : distinct(results, &RowKey::bound))
    addFrontier(plot, bound, infoOf(x.metric).higherIsBetter() && infoOf(y.metric).higherIsBetter(), theme);
  plot.lines << levelLines(results, plot.points, theme) << variantLines(results, plot.points, theme);
  plot.legend << keyToMarks(plot, theme);
  return plot;
}

AxisChoice scaled(Metric metric, std::optional<bool> logarithmic, const Run& run) {
  return {metric, logarithmic.value_or(isBestLogarithmic(metric, hasLossyRows(run.rows)))};
}

// A point's id is its result's key.
Figure exploreFigure(const Run& run, const std::vector<Result>& results, const ViewOptions& options,
                     const Theme& theme) {
  const bool xLogarithmic = scaled(options.xMetric(), options.xLogarithmic, run).logarithmic;
  const AxisChoice y = scaled(options.y, options.yLogarithmic, run);
  Figure figure{.theme = theme,
                .caption = qt(captionOf(run)),
                .notice = qt(noticeOn(run) + ' ' + describe(options.fullShortlist())).trimmed(),
                .columns = options.bothSpeeds ? 2 : 0,
                .legend = codecLegend(results, options.hiddenNames, theme)};
  if (options.x == Metric::LinkTime || options.y == Metric::LinkTime)
    figure.caption += qt(" Simulated on " + describe(options.route) + '.');
  const auto groups = acrossBounds(results);
  const bool namesChunks = hasSeveralChunkSizes(results);
  const auto titleFor = [&](const Result& result) {
    if (!result.dataset->isTotal || !result.dataset->cutting.isWhole()) return qt(result.dataset->title);
    const std::string site = result.dataset->siteName();
    return qt(onHost("Total of " + counted(std::ranges::count(run.datasets(), site, &Dataset::siteName),
                                           "dataset", "datasets"),
                     site));
  };
  for (const auto& group : groups) {
    for (const Metric x : options.xMetrics()) {
      figure.plots << (figure.plots.size() < mostPlots ? scatter(group, {x, xLogarithmic}, y, options, theme)
                                                       : Plot());
      Plot& plot = figure.plots.back();
      const QString title = titleFor(group[0]) + qt(suffixOf(group[0].within({}), namesChunks));
      if (groups.size() > 1) plot.title = title;
      if (!plot.conclusion.isEmpty()) plot.conclusion.prepend(title + ": ");
    }
  }
  keepFirstPlots(figure);
  figure.title = qt(infoOf(options.y).title) + " against " +
                 (options.bothSpeeds ? "speed" : qt(lowercase(infoOf(options.xMetric()).title)));
  if (groups.size() == 1) figure.title.prepend(titleFor(results[0]) + ": ");
  return figure;
}

ViewResult drawExplore(const ResultsPtr& results, const ViewInput& input) {
  const ViewOptions& options = input.options;
  const std::vector<Result>& shown = results->shortlisted;
  const std::vector<ErrorBound>& allowed = input.ticked.loss.bounds;
  const auto overview = std::make_shared<const Overview>(
      overviewOf(results->run, results->all, options.route, input.ticked.chunkBytes,
                 allowed.empty() ? ErrorBound() : allowed[0]));
  const auto figure = [=](const Theme& theme) {
    return exploreFigure(results->run, results->shortlisted, options, theme);
  };
  const bool isAllHidden = !options.hiddenNames.isEmpty() && std::ranges::any_of(shown, &Result::measured);
  const QString why = isAllHidden ? "Click a codec in the legend to show it again." : input.whyNoRows;

  ViewResult result{.verdict = qt(overview->sentence),
                    .isEarly = overview->isEarly,
                    .grid = resultGrid({results, &shown}),
                    .headlines = overview->headlines};
  if (!shown.empty()) result.figure = figure;
  result.charts = [=](const Theme& theme) {
    Figure chart = figure(theme);
    chart.notice = (qt(overview->leftOut) + ' ' + chart.notice).trimmed();
    if (chart.plots.isEmpty())
      chart.plots << scatter({}, scaled(options.xMetric(), options.xLogarithmic, results->run),
                             scaled(options.y, options.yLogarithmic, results->run), options, theme);
    for (Plot& plot : chart.plots) plot.emptyText = why;
    return QList{chart};
  };
  result.table = [=] {
    return benchTable(results->all, options.fullShortlist(),
                      options.linesPerSecond.value_or(results->run.request.linesPerSecond));
  };
  result.readableTable = [results](const QList<int>& order) {
    std::vector<Result> sorted;
    for (const int row : order) sorted.push_back(results->shortlisted.at(row));
    return paperTable(sorted);
  };
  return result;
}

}  // namespace

View exploreView() {
  return {.name = "explore",
          .title = "Explore",
          .scope = View::Scope::AllDatasets,
          .rows = tickedRows,
          .draw = drawExplore,
          .section = {{ReportTopic::Explore, 6}},
          .showsLinkTimes = true};
}

}  // namespace packscope
