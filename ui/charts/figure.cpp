#include "ui/charts/figure.h"

#include <QRegularExpression>
#include <algorithm>

#include "core/base/error.h"

namespace packscope {

QString PlotRule::name() const {
  static const QRegularExpression end("[,:] ");
  return label.section(end, 0, 0);
}

QList<LabelOwner> Plot::labelled() const {
  QList<LabelOwner> owners;
  for (const auto& [kind, count] : {std::pair{LabelOwner::Point, points.size()},
                                    {LabelOwner::Line, lines.size()},
                                    {LabelOwner::Rule, rules.size()},
                                    {LabelOwner::Note, notes.size()}}) {
    for (qsizetype i = 0; i < count; ++i) {
      if (!labelOf({kind, i}).isEmpty()) owners << LabelOwner{kind, i};
    }
  }
  return owners;
}

QString Plot::nameOf(LabelOwner owner) const {
  switch (owner.kind) {
    case LabelOwner::Point: return points[owner.index].name();
    case LabelOwner::Line: return lines[owner.index].name;
    case LabelOwner::Rule: return rules[owner.index].name();
    default: return notes[owner.index].text;
  }
}

QString Plot::labelOf(LabelOwner owner) const {
  switch (owner.kind) {
    case LabelOwner::Point: return points[owner.index].label;
    case LabelOwner::Line: return lines[owner.index].namedNear ? lines[owner.index].name : QString();
    case LabelOwner::Rule: return rules[owner.index].label;
    default: return notes[owner.index].text;
  }
}

void Plot::dropLabel(LabelOwner owner) {
  switch (owner.kind) {
    case LabelOwner::Point:
      points[owner.index].series = nameOf(owner);
      return points[owner.index].label.clear();
    case LabelOwner::Line: return lines[owner.index].namedNear.reset();
    case LabelOwner::Rule: return rules[owner.index].label.clear();
    default: return notes[owner.index].text.clear();
  }
}

QList<LegendEntry> Figure::fullLegend() const {
  QList<LegendEntry> entries = legend;
  const auto add = [&](const LegendEntry& entry) {
    if (std::ranges::count(entries, entry.name, &LegendEntry::name) == 0) entries << entry;
  };
  for (const Plot& plot : plots) std::ranges::for_each(plot.legend, add);
  return entries;
}

void Figure::forEachText(const std::function<void(QString&)>& change) {
  const auto inEach = [&](auto& list, auto... texts) {
    for (auto& item : list) (change(item.*texts), ...);
  };
  for (QString* text : {&title, &caption, &notice, &conclusion}) change(*text);
  inEach(legend, &LegendEntry::name);
  inEach(plots, &Plot::title, &Plot::emptyText, &Plot::conclusion);
  for (Plot& plot : plots) {
    for (PlotAxis* axis : {&plot.x, &plot.y}) {
      change(axis->title);
      inEach(axis->names, &Tick::label);
    }
    inEach(plot.points, &PlotPoint::label, &PlotPoint::series);
    inEach(plot.lines, &PlotLine::name);
    inEach(plot.boxes, &PlotBox::name, &PlotBox::text, &PlotBox::shortText);
    inEach(plot.tiles, &PlotTile::name, &PlotTile::text);
    inEach(plot.rules, &PlotRule::label);
    inEach(plot.notes, &PlotNote::text);
    inEach(plot.legend, &LegendEntry::name);
  }
}

QStringList Figure::panelNames() const {
  QStringList names;
  for (const Plot& plot : plots) {
    const bool yTells =
        !plot.y.title.isEmpty() &&
        std::ranges::count(plots, plot.y.title, [](const Plot& one) { return one.y.title; }) == 1;
    const QString axes = yTells ? plot.y.title : plot.x.title;
    const bool isUnique = !plot.title.isEmpty() && std::ranges::count(plots, plot.title, &Plot::title) == 1;
    names << (isUnique ? plot.title : plot.title.isEmpty() ? axes : plot.title + ": " + axes);
  }
  return names;
}

Figure Figure::withOnlyPanel(qsizetype index) const {
  if (index >= plots.size()) {
    QStringList names = panelNames();
    for (qsizetype i = 0; i < names.size(); ++i) names[i].prepend(QString("%1 is ").arg(i + 1));
    throw UsageError("there is no panel {}: {}", index + 1, names.join("; ").toStdString());
  }
  Figure one = *this;
  one.plots = {plots[index]};
  one.columns = 1;
  return one;
}

void keepFirstPlots(Figure& figure) {
  if (figure.plots.size() <= mostPlots) return;
  figure.notice += QString(" The first %1 of %2 charts are drawn; the table has all.")
                       .arg(mostPlots)
                       .arg(figure.plots.size());
  figure.plots.resize(mostPlots);
}

Figure emptyFigure(const QString& message) {
  const PlotAxis bare{.names = {{-1, {}}}};
  return {.theme = currentTheme(), .plots = {{.x = bare, .y = bare, .emptyText = message}}};
}

}  // namespace packscope
