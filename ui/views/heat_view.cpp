#include <algorithm>
#include <cmath>

#include "core/analysis/heat_map.h"
#include "core/base/text.h"
#include "core/tables/result_tables.h"
#include "core/words/analysis_words.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"
#include "ui/views/result_plot.h"
#include "ui/views/view.h"

namespace packscope {
namespace {

constexpr double linePixels = 22;
constexpr size_t mostLines = 200;

// Ratios lie close together and speeds far apart, so each gets the curve that spreads it.
QColor shadeOf(double shareOfBest, Metric metric, const Theme& theme) {
  const double strength = metric == Metric::Ratio ? std::pow(shareOfBest, 4) : std::sqrt(shareOfBest);
  return theme.tinted(theme.accent, 0.04 + 0.86 * std::min(strength, 1.0));
}

QString cellId(size_t line, size_t column) { return QString("%1 %2").arg(line).arg(column); }

Choices cellsOf(const std::shared_ptr<const HeatMap>& map) {
  Choices cells;
  for (size_t line = 0; line < std::min(map->lines.size(), mostLines); ++line) {
    for (size_t column = 0; column < map->columns.size(); ++column) {
      if (const auto& entry = map->lines[line].entries[column])
        cells.push_back(Choice::of({map, &entry->result}, cellId(line, column)));
    }
  }
  return cells;
}

PlotBox cellOf(const HeatMap& map, size_t line, size_t column, const Theme& theme) {
  const HeatMap::Entry& entry = *map.lines[line].entries[column];
  const Result& result = entry.result;
  const auto x = static_cast<double>(column);
  const auto y = -static_cast<double>(line);
  QString figure = qt(figureOf(map, entry));
  if (result.measured() && map.metric != Metric::Ratio && !isFinal(result, map.metric)) figure.prepend("~");
  if (entry.wins) figure.prepend("★ ");
  const bool namesSetting = entry.shareOfBest > 0 && result.label() != map.lines[line].name;
  return {qt(titleOf(map.columns[column], map.hasChunkSizes)),
          {x, x + 1},
          {y - 0.47, y + 0.47},
          entry.shareOfBest > 0 ? shadeOf(entry.shareOfBest, map.metric, theme) : theme.grid,
          namesSetting ? figure + "  ·  " + qt(result.label()) : figure,
          cellId(line, column),
          figure,
          result.bound};
}

const Result& resultInCell(const HeatMap& map, const QString& id) {
  return map.lines.at(id.section(' ', 0, 0).toULongLong())
      .entries.at(id.section(' ', 1).toULongLong())
      .value()
      .result;
}

// A cell's id is its line and its column, with a space between.
Figure heatFigure(const HeatMap& map, const Run& run, const Route& route, const Theme& theme) {
  const size_t drawn = std::min(map.lines.size(), mostLines);
  const auto lines = static_cast<double>(drawn);
  Plot plot{.x = {.range = Interval{0, static_cast<double>(map.columns.size())}, .names = {{-1, {}}}},
            .y = {.range = Interval{0.5 - lines, 1.5}}};
  for (size_t column = 0; column < map.columns.size(); ++column) {
    const auto x = static_cast<double>(column);
    const QString title = qt(titleOf(map.columns[column].within({}), map.hasChunkSizes));
    plot.boxes << PlotBox{"heading", {x, x + 1}, {0.5, 1.5}, Qt::transparent, title, {}, title};
  }
  for (size_t line = 0; line < drawn; ++line) {
    plot.y.names << Tick{-static_cast<double>(line), qt(map.lines[line].name)};
    for (size_t column = 0; column < map.columns.size(); ++column) {
      if (map.lines[line].entries[column]) plot.boxes << cellOf(map, line, column, theme);
    }
  }

  Figure figure{.theme = theme,
                .title = axisFor({map.metric, false}, route).title + " on each dataset",
                .caption = qt(captionOf(run)),
                .notice = qt(noticeOn(run)),
                .plots = {plot},
                .details = [&map](const QString& id) { return resultTooltip(resultInCell(map, id)); },
                .leastHeight = (lines + 1) * linePixels + 60};
  if (drawn < map.lines.size())
    figure.notice +=
        QString(" The best %1 of %2 lines are drawn; the table has all.").arg(drawn).arg(map.lines.size());
  if (map.metric == Metric::LinkTime) figure.caption += qt(" Simulated on " + describe(route) + '.');
  for (const int percent : map.metric == Metric::Ratio ? QList{100, 90, 75, 50} : QList{100, 50, 25, 5}) {
    figure.legend << LegendEntry{percent == 100 ? qt("★ the best " + lowercase(infoOf(map.metric).title) +
                                                     " on a dataset, or tied with it")
                                                : QString("%1% as good").arg(percent),
                                 {shadeOf(percent / 100.0, map.metric, theme)},
                                 LegendEntry::Kind::Box};
  }
  if (std::ranges::any_of(plot.boxes,
                          [](const PlotBox& box) { return !box.id.isEmpty() && box.text.contains('~'); }))
    figure.legend << LegendEntry{"~ provisional", {theme.surface}, LegendEntry::Kind::Box};
  if (const ErrorBound& bound = map.columns[0].bound)
    figure.legend << LegendEntry{.name = qt(boundPhrase(bound)),
                                 .marker = {theme.text},
                                 .kind = LegendEntry::Kind::Line,
                                 .style = lossyLine};
  return figure;
}

ViewResult drawHeatMap(const ResultsPtr& results, const ViewInput& input) {
  const ViewOptions& options = input.options;
  // Rows within different bounds are no rivals. Without a choice, the map takes the first bound itself.
  const bool hasBound = options.bound && std::ranges::count(results->all, options.bound, &RowKey::bound) > 0;
  const auto isLeftOut = [&](const RowKey& key) {
    return (hasBound && key.bound != options.bound) || isHidden(options.hiddenNames, key);
  };
  std::vector<Result> ranked = results->shortlisted;
  std::erase_if(ranked, isLeftOut);
  const auto map = std::make_shared<const HeatMap>(ranked, options.y, !options.everyLevel);
  if (map->isBlank()) return {"There is nothing to rank yet."};

  // The names of one file's items differ only near their ends, so they need room.
  size_t columnWidth = 76;
  for (const DatasetPtr& dataset : datasetsOf(ranked))
    columnWidth = std::clamp<size_t>(7 * dataset->title.size(), columnWidth, 170);
  const ErrorBound& bound = map->columns[0].bound;
  Run run = results->run;
  std::erase_if(run.rows, isLeftOut);
  const QString leftOut = namesLeftOut(results->shortlisted, options.hiddenNames);
  return {.verdict = (leftOut.isEmpty() ? QString() : "Without " + leftOut + ": ") +
                     qt(verdictOn(*map) + (bound ? " All are " + boundPhrase(bound) + '.' : "")),
          .finding = verdictOn(*map),
          .figure = [=](const Theme& theme) { return heatFigure(*map, run, options.route, theme); },
          .leastWidth = static_cast<int>(130 + columnWidth * map->columns.size()),
          .table = [map] { return heatTable(*map); },
          .readableTable = [map](const QList<int>& /*order*/) { return readableTable(*map); },
          .choices = [map] { return cellsOf(map); }};
}

}  // namespace

View heatView() {
  return {"heat-map", "Heat map",  View::Scope::AllDatasets,
          tickedRows, drawHeatMap, {{ReportTopic::HeatMap, 40}}};
}

}  // namespace packscope
