#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/views/result_plot.h"
#include "ui/views/run_changes.h"
#include "ui/views/view.h"

namespace packscope {
namespace {

constexpr double oldStrength = 0.5;

Qt::PenStyle styleOf(size_t step) {
  return std::array{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine}.at(step % 4);
}

QColor tradeColor(const Theme& theme) { return theme.series(2); }

// What the two figures on the chart did, taken together.
QColor arrowColor(const Match& match, Metric speed, const Theme& theme) {
  const auto did = [&](Change::Kind kind) {
    return match.change(Metric::Ratio).kind == kind || match.change(speed).kind == kind;
  };
  if (did(Change::Kind::Better)) return did(Change::Kind::Worse) ? tradeColor(theme) : theme.good;
  return did(Change::Kind::Worse) ? theme.danger : theme.faint;
}

void addEntry(Plot& plot, const RunChanges::Entry& entry, Metric speed, const Theme& theme) {
  const Match& match = *entry.match;
  PlotPoint old = pointOf(match.before, speed, Metric::Ratio, theme);
  old.id = entry.id;
  old.marker.color = theme.tinted(old.marker.color, oldStrength);
  old.prominent = false;
  old.interval = {};  // Whiskers would hide the arrow, whose colour tells of the noise.
  if (!match.after.measured()) {
    old.label += ": " + qt(verdictOn(match, speed));
    plot.points << old;
    return;
  }
  old.series = std::exchange(old.label, {}) + ", before";
  PlotPoint now = pointOf(match.after, speed, Metric::Ratio, theme);
  const QColor color = arrowColor(match, speed, theme);
  now.id = old.id;
  now.interval = {};
  now.prominent = color != theme.faint;
  plot.points << now << old;
  plot.lines << PlotLine{.name = now.label,
                         .values = {old.value, now.value},
                         .color = color,
                         .width = now.prominent ? 1.6 : 1,
                         .style = styleOf(entry.step),
                         .arrow = true,
                         .bound = now.bound};
}

QList<LegendEntry> keyOf(const RunChanges& changes, const QList<Plot>& plots, const Theme& theme) {
  using Kind = LegendEntry::Kind;
  QList<LegendEntry> key{{"fainter: " + changes.baseline.name, {theme.tinted(theme.muted, oldStrength)}}};
  for (const auto& [name, color] : {std::pair{"better", theme.good},
                                    {"worse", theme.danger},
                                    {"a trade", tradeColor(theme)},
                                    {"within noise", theme.faint}}) {
    const bool isUsed = std::ranges::any_of(plots, [color = color](const Plot& plot) {
      return std::ranges::count(plot.lines, color, &PlotLine::color) > 0;
    });
    if (isUsed) key << LegendEntry{name, {color}, Kind::Line};
  }
  for (size_t step = 0; changes.later.size() > 1 && step < changes.later.size(); ++step) {
    if (changes.comparisons[step].matches.empty()) continue;
    key << LegendEntry{.name = "to " + changes.later[step].name,
                       .marker = {theme.text},
                       .kind = Kind::Line,
                       .style = styleOf(step)};
  }
  return key;
}

QString captionOf(const RunChanges& changes) {
  QString caption = changes.warnings() + '\n' + changes.baseline.name + ": " + changes.captions[0];
  for (size_t step = 0; step < changes.later.size(); ++step) {
    const OpenRun& run = changes.later[step];
    if (!changes.comparisons[step].matches.empty())
      caption += '\n' + run.name + ": " + changes.captions[static_cast<qsizetype>(step) + 1];
  }
  return caption.trimmed();
}

// The largest change in one chart, from the first run to that of its `first` entry.
QString largestChange(const RunChanges& changes, const RunChanges::Entry& first, Metric speed,
                      const QSet<QString>& hiddenNames) {
  Comparison drawn = changes.comparisons[first.step];
  std::erase_if(drawn.matches, [&](const Match& match) {
    return match.before.conditions() != first.match->before.conditions() || match.before.spec.isPlainCopy() ||
           isHidden(hiddenNames, match.before);
  });
  return changes.baseline.name + " → " + changes.later[first.step].name + ": " +
         qt(summaryOf(drawn, {Metric::Ratio, speed})).section(". ", 0, 0).section("; ", 0, 0);
}

// Ratio against each of the `speeds`, with an arrow from each old point to the new one.
Figure changesFigure(const RunChanges& changes, const std::vector<Metric>& speeds,
                     const QSet<QString>& hiddenNames, const Theme& theme) {
  Figure figure{.theme = theme,
                .title = changes.baseline.name + " → " +
                         (changes.later.size() == 1 ? changes.later[0].name : "other runs"),
                .caption = captionOf(changes),
                .columns = speeds.size() > 1 ? static_cast<int>(speeds.size()) : 0};
  std::vector<Result> results;
  for (const RunChanges::Entry& entry : changes.entries) results.push_back(entry.match->before);
  const bool namesChunks = hasSeveralChunkSizes(results);
  std::map<RowKey, qsizetype> positions;
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    const auto [position, isNew] = positions.try_emplace(result.conditions(), figure.plots.size());
    qsizetype plot = position->second;
    for (const Metric speed : speeds) {
      if (isNew)
        figure.plots << Plot{qt(titleOf(result, namesChunks)), axisFor({speed}, {}),
                             axisFor({Metric::Ratio}, {})};
      if (isNew && plot < mostPlots)
        figure.plots[plot].conclusion = largestChange(changes, changes.entries[i], speed, hiddenNames);
      if (!isHidden(hiddenNames, result) && !result.spec.isPlainCopy())
        addEntry(figure.plots[plot], changes.entries[i], speed, theme);
      ++plot;
    }
  }
  figure.legend = codecLegend(results, hiddenNames, theme) + keyOf(changes, figure.plots, theme);
  for (Plot& plot : figure.plots) plot.legend = keyToMarks(plot, theme);
  figure.notice = qt(dataNotice(datasetsOf(results)));
  if (positions.size() == 1) {
    figure.title.prepend(figure.plots[0].title + ": ");
    for (Plot& plot : figure.plots) plot.title.clear();
  }
  keepFirstPlots(figure);
  return figure;
}

// Of the live runs, the rows that have something to be compared with.
std::vector<RowKey> comparableRows(const ViewInput& input) {
  std::vector<RowKey> rows;
  for (const OpenRun& run : input.compared) {
    if (!run.isLive) continue;
    const Counterparts ticked(datasetsOf(run.run.keys()));
    std::set<DatasetPtr> comparable;
    for (const OpenRun& other : input.compared) {
      if (&other == &run) continue;
      for (const DatasetPtr& theirs : datasetsOf(other.run.keys())) comparable.insert(ticked.of(*theirs));
    }
    std::ranges::copy_if(run.run.keys(), std::back_inserter(rows),
                         [&](const RowKey& key) { return comparable.contains(key.dataset); });
  }
  return rows;
}

ViewResult drawChanges(const ResultsPtr& /*results*/, const ViewInput& input) {
  if (input.compared.size() < 2) return {"There is nothing to compare yet."};
  const auto changes = std::make_shared<const RunChanges>(input.compared);
  ViewResult result{.verdict = changes->verdict(),
                    .remark = changes->warnings(),
                    .grid = changesGrid(changes),
                    .table = [changes] { return changes->table(); },
                    .study = changes,
                    .choices =
                        [changes] {
                          Choices later;
                          for (const RunChanges::Entry& entry : changes->entries)
                            later.push_back(Choice::of({changes, &entry.match->after}, entry.id));
                          return later;
                        }};
  if (changes->entries.empty()) return result;
  result.figure = [changes, options = input.options](const Theme& theme) {
    return changesFigure(*changes, options.xMetrics(), options.hiddenNames, theme);
  };
  return result;
}

bool comparesALiveRun(const ViewInput& input, const StoredRun* /*saved*/) {
  return input.compared.size() > 1 && std::ranges::any_of(input.compared, &OpenRun::isLive);
}

}  // namespace

View changesView() {
  return {"changes", "Runs", View::Scope::SeveralRuns, comparableRows, drawChanges, {}, comparesALiveRun};
}

}  // namespace packscope
