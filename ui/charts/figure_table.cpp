#include "ui/charts/figure_table.h"

#include <cmath>

namespace packscope {
namespace {

struct Mark {
  const char* kind;
  QString name;
  Cell x{};
  Cell y{};
  std::optional<Interval> across{};
  std::optional<Interval> up{};
  QString note{};
  qsizetype line = 0;  // Tells lines of one name apart.
  ErrorBound bound{};
};

bool isShown(double value, const PlotAxis& axis) {
  return !axis.range || (value >= axis.range->low && value <= axis.range->high);
}

std::optional<Interval> whiskerOf(const PlotPoint& point, double value, double interval) {
  if (!point.hasWhiskers() || interval == 0) return std::nullopt;
  return Interval{value / (1 + interval), value * (1 + interval)};
}

Cell nameAt(const Interval& span, const PlotAxis& axis) {
  for (const Tick& tick : axis.names) {
    if (std::abs(tick.value - (span.low + span.high) / 2) < 0.45) return tick.label.toStdString();
  }
  return {};
}

std::vector<Mark> marksOf(const Plot& plot) {
  std::vector<Mark> marks;
  for (const PlotPoint& point : plot.points) {
    const auto [x, y] = point.value;
    if (!isShown(x, plot.x) || !isShown(y, plot.y)) continue;
    marks.push_back({"point", point.series.isEmpty() ? point.label : point.series, x, y,
                     whiskerOf(point, x, point.interval.x()), whiskerOf(point, y, point.interval.y()),
                     point.marker.isEstimate() ? "estimated"
                     : point.marker.hollow     ? "provisional"
                     : point.series.isEmpty()  ? ""
                                               : point.label,
                     0, point.bound});
  }
  for (qsizetype i = 0; i < plot.lines.size(); ++i) {
    const PlotLine& line = plot.lines[i];
    for (const QPointF value : line.values.size() > 1 ? line.values : QList<QPointF>())
      marks.push_back({.kind = "line",
                       .name = line.name,
                       .x = value.x(),
                       .y = value.y(),
                       .line = i + 1,
                       .bound = line.bound});
  }
  for (const PlotBox& box : plot.boxes)
    marks.push_back({"box", box.name, nameAt(box.x, plot.x), nameAt(box.y, plot.y), box.x, box.y, box.text, 0,
                     box.bound});
  for (const PlotTile& tile : plot.tiles)
    marks.push_back({"tile",
                     tile.name,
                     tile.size,
                     std::isnan(tile.value) ? Cell() : Cell(tile.value),
                     {},
                     {},
                     QString("depth %1").arg(tile.depth)});
  for (const PlotRule& rule : plot.rules) {
    Mark& mark = marks.emplace_back(Mark{"level", rule.label});
    (rule.direction == Qt::Horizontal ? mark.y : mark.x) = rule.value;
  }
  if (const auto& image = plot.image; image && !plot.isTreemap())
    marks.push_back({"image",
                     plot.title,
                     {},
                     {},
                     image->x,
                     image->y,
                     QString("colours from %1 to %2")
                         .arg(image->values.low, 0, 'g', 9)
                         .arg(image->values.high, 0, 'g', 9),
                     0,
                     image->bound});
  return marks;
}

std::string describe(const PlotAxis& axis) {
  return (axis.unit.isEmpty() ? axis.title : axis.title + ", in " + axis.unit).toStdString();
}

}  // namespace

Table drawnTable(const Figure& figure) {
  Table table;
  const QStringList names = figure.panelNames();
  for (qsizetype i = 0; i < figure.plots.size(); ++i) {
    const Plot& plot = figure.plots[i];
    using Of = const Mark&;
    const auto end = [](std::optional<Interval> Mark::*span, double Interval::*side) {
      return [=](Of mark) { return mark.*span ? Cell(*(mark.*span).*side) : Cell(); };
    };
    table.append(tabulate<Mark>(
        marksOf(plot),
        {{"panel", [&](Of) { return names[i].toStdString(); }},
         {"kind", &Mark::kind},
         {"name", [](Of mark) { return mark.name.toStdString(); }},
         {"line", [](Of mark) { return mark.line ? Cell(mark.line) : Cell(); }},
         {"x", &Mark::x},
         {"y", &Mark::y},
         {"x_low", end(&Mark::across, &Interval::low)},
         {"x_high", end(&Mark::across, &Interval::high)},
         {"y_low", end(&Mark::up, &Interval::low)},
         {"y_high", end(&Mark::up, &Interval::high)},
         {"note", [](Of mark) { return mark.note.toStdString(); }},
         {"x_axis", [&](Of) { return plot.isTreemap() ? "Size, in bytes" : describe(plot.x); }},
         {"y_axis",
          [&](Of) {
            return plot.isTreemap() && plot.image ? plot.image->unit.toStdString() : describe(plot.y);
          }},
         {"error_bound", [](Of mark) { return mark.bound.text(); }}}));
  }
  return table;
}

}  // namespace packscope
