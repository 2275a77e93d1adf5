#include "ui/explore/explore_figure.h"

#include <map>

#include "core/analysis/frontier.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/transfer/study.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

QColor frontierColor(const Theme& theme) { return theme.tinted(theme.accent, 0.5); }

// The levels of one codec whose other settings are the same lie on one line.
QList<PlotLine> levelLines(const std::vector<Result>& results, const QList<PlotPoint>& points,
                           const Theme& theme) {
  std::map<std::tuple<std::string, std::vector<int64_t>, uint64_t>, std::map<int, qsizetype>> series;
  for (qsizetype i = 0; i < points.size(); ++i) {
    const Spec& spec = results[i].spec;
    series[{spec.filter + spec.codec->name, spec.values, results[i].chunkBytes}][spec.level] = i;
  }
  QList<PlotLine> lines;
  for (const auto& [key, levels] : series) {
    PlotLine line{{}, theme.tinted(points[levels.begin()->second].marker.color, 0.6)};
    for (const auto& [level, i] : levels) line.values << points[i].value;
    lines << line;
  }
  return lines;
}

// From each plain point to its filtered ones.
QList<PlotLine> filterLines(const std::vector<Result>& results, const QList<PlotPoint>& points,
                            const Theme& theme) {
  std::map<std::string, QPointF> plain;
  for (qsizetype i = 0; i < points.size(); ++i) plain[results[i].spec.text] = points[i].value;
  QList<PlotLine> lines;
  for (qsizetype i = 0; i < points.size(); ++i) {
    const Spec& spec = results[i].spec;
    const auto from =
        spec.filter.empty() ? plain.end() : plain.find(spec.text.substr(spec.filter.size() + 1));
    if (from != plain.end())
      lines << PlotLine{
          {from->second, points[i].value}, theme.tinted(points[i].marker.color, 0.8), 1, Qt::DotLine};
  }
  return lines;
}

Plot scatter(std::vector<Result> results, const AxisChoice& x, const ExploreOptions& options,
             const Theme& theme) {
  const AxisChoice& y = options.y;
  std::erase_if(results, [&](const Result& result) {
    return !valueOf(result, x.metric) || !valueOf(result, y.metric) ||
           options.hiddenCodecs.contains(qt(result.spec.codec->name));
  });
  Plot plot{.x = axisFor(x, options.route), .y = axisFor(y, options.route)};
  const std::vector<bool> onIt = onFrontier(results, x.metric, y.metric);
  PlotLine frontier{.values = {},
                    .color = frontierColor(theme),
                    .width = 2.5,
                    .shadeBelow = infoOf(x.metric).higherIsBetter && infoOf(y.metric).higherIsBetter};
  for (size_t i = 0; i < results.size(); ++i) {
    plot.points << pointOf(results[i], x.metric, y.metric, theme);
    plot.points.back().prominent = onIt[i];
    if (onIt[i]) frontier.values << plot.points.back().value;
  }
  std::ranges::sort(frontier.values, {}, &QPointF::x);
  plot.lines = levelLines(results, plot.points, theme) + filterLines(results, plot.points, theme);
  if (!frontier.values.isEmpty()) plot.lines.prepend(frontier);
  return plot;
}

QList<LegendEntry> legendOf(const std::vector<Result>& results, const ExploreOptions& options,
                            const Theme& theme) {
  QList<LegendEntry> legend = codecLegend(results, options.hiddenCodecs, theme);
  if (legend.isEmpty()) return legend;
  legend << LegendEntry{"Pareto frontier", {frontierColor(theme)}, LegendEntry::Kind::Line};
  if (std::ranges::any_of(results, [](const Result& result) { return !result.spec.filter.empty(); }))
    legend << LegendEntry{.name = "plain to filtered",
                          .marker = {theme.muted},
                          .kind = LegendEntry::Kind::Line,
                          .style = Qt::DotLine};
  return legend;
}

QString titleOf(const Run& run, const std::string& name) {
  const std::vector<DatasetPtr> datasets = run.datasets();
  const auto found = std::ranges::find(datasets, name, &Dataset::name);
  return qt(found == datasets.end() ? "Total of " + counted(datasets.size(), "dataset", "datasets")
                                    : (*found)->title);
}

}  // namespace

std::vector<AxisChoice> ExploreOptions::xAxes() const {
  if (!bothSpeeds) return {x};
  return {{Metric::CompressSpeed, x.logarithmic}, {Metric::DecompressSpeed, x.logarithmic}};
}

Shortlist ExploreOptions::fullShortlist() const {
  Shortlist full = shortlist;
  for (const AxisChoice& across : xAxes()) {
    if (frontierOnly) full.frontiers.emplace_back(across.metric, y.metric);
  }
  return full;
}

std::vector<Result> shownResults(const Run& run, const ExploreOptions& options) {
  std::vector<Result> all = allResults(run, options);
  std::vector<Result> shown;
  for (const size_t i : options.fullShortlist().apply(all)) shown.push_back(std::move(all[i]));
  return shown;
}

std::vector<Result> allResults(const Run& run, const ExploreOptions& options) {
  std::vector<Result> results = resultsOn(options.route, run.rows);
  return options.total && run.datasets().size() > 1 ? totals(results) : results;
}

Figure exploreFigure(const Run& run, const std::vector<Result>& results, const ExploreOptions& options,
                     const Theme& theme) {
  Figure figure{
      .theme = theme,
      .caption = qt(captionOf(run)),
      .notice = qt(sampleNotice(run.datasets()) + ' ' + options.fullShortlist().describe()).trimmed(),
      .columns = options.bothSpeeds ? 2 : 0,
      .legend = legendOf(results, options, theme)};
  if (options.x.metric == Metric::LinkTime || options.y.metric == Metric::LinkTime)
    figure.caption += qt(" Simulated on " + options.route.describe() + '.');
  const auto groups = byContest(results);
  const bool namesChunks = hasSeveralChunkSizes(results);
  for (const auto& group : groups) {
    for (const AxisChoice& x : options.xAxes()) {
      figure.plots << scatter(group, x, options, theme);
      if (groups.size() > 1)
        figure.plots.back().title =
            titleOf(run, group[0].dataset) + (namesChunks ? ", " + qt(chunkText(group[0].chunkBytes)) : "");
    }
  }
  keepFirstPlots(figure);
  figure.legend << provisionalLegend(figure.plots, theme);
  figure.title = qt(infoOf(options.y.metric).title) + " against " +
                 (options.bothSpeeds ? "speed" : qt(lowercase(infoOf(options.x.metric).title)));
  if (groups.size() == 1) figure.title.prepend(titleOf(run, results[0].dataset) + ": ");
  return figure;
}

PlotAxis axisFor(const AxisChoice& choice, const Route& route) {
  const MetricInfo& info = infoOf(choice.metric);
  QStringList remarks;
  if (!info.unit.empty()) remarks << qt(info.unit);
  if (choice.logarithmic) remarks << "log";
  return {qt(choice.metric == Metric::LinkTime ? "Simulated time on " + route.link.title : info.title) +
              (remarks.isEmpty() ? "" : " (" + remarks.join(", ") + ")"),
          choice.logarithmic};
}

QString resultTooltip(const Result& result) {
  QList<std::pair<QString, QString>> rows;
  for (const MetricInfo& info : metrics()) {
    if (valueOf(result, info.metric))
      rows.emplace_back(qt(info.title), qt(describeValue(result, info.metric)));
  }
  if (result.measured())
    rows.emplace_back("Bytes",
                      qt(formatCount(result.originalBytes) + " → " + formatCount(result.compressedBytes)));
  if (result.chunkBytes) rows.emplace_back("Chunks", qt(chunkText(result.chunkBytes)));
  rows.emplace_back("Status",
                    qt(nameOf(result.status)) +
                        (result.measured() ? ", " + qt(counted(result.samples, "sample", "samples")) : ""));
  rows.emplace_back("Library", qt(result.spec.codec->library + ' ' + result.spec.codec->versionText()));
  return detailsTooltip(qt(result.spec.label() + " on " + result.dataset), rows, qt(result.note));
}

PlotPoint pointOf(const Result& result, Metric x, Metric y, const Theme& theme) {
  const Estimate across = valueOf(result, x).value();
  const Estimate up = valueOf(result, y).value();
  Marker marker = markerOf(*result.spec.codec, theme);
  marker.hollow = result.status != Status::Ok;
  return {{across.median, up.median},
          marker,
          qt(result.spec.label()),
          qt(result.key()),
          {across.spread, up.spread}};
}

QList<LegendEntry> codecLegend(const std::vector<Result>& results, const QSet<QString>& hidden,
                               const Theme& theme) {
  QList<LegendEntry> legend;
  QSet<const CodecInfo*> listed;
  for (const Result& result : results) {
    const CodecInfo& codec = *result.spec.codec;
    if (listed.contains(&codec)) continue;
    listed << &codec;
    legend << LegendEntry{qt(codec.name), markerOf(codec, theme), LegendEntry::Kind::Marker, true,
                          hidden.contains(qt(codec.name))};
  }
  return legend;
}

QList<LegendEntry> provisionalLegend(const QList<Plot>& plots, const Theme& theme) {
  for (const Plot& plot : plots) {
    if (std::ranges::any_of(plot.points, [](const PlotPoint& point) { return point.marker.hollow; }))
      return {{"provisional speed", {theme.muted, 0, true}}};
  }
  return {};
}

}  // namespace packscope
