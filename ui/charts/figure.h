#pragma once

#include <QImage>
#include <QLineF>
#include <QList>
#include <QRectF>
#include <functional>
#include <map>
#include <optional>

#include "ui/style/marker.h"

// What to draw, as data. Views build a Figure; one renderer serves the screen and every export.
namespace packscope {

struct Interval {
  double low = 0;
  double high = 1;

  bool operator==(const Interval&) const = default;
};

struct Tick {
  double value;
  QString label;

  bool operator==(const Tick&) const = default;
};

struct PlotAxis {
  QString title{};
  bool logarithmic = false;
  std::optional<Interval> range{};          // Follows the data otherwise.
  std::function<QString(double)> format{};  // A plain number otherwise.
  QList<Tick> names{};                      // In place of numbers and grid lines.
  QString unit{};                           // Of the values, where `format` picks its own.
};

struct PlotPoint {
  QPointF value;
  Marker marker;
  QString label{};
  QString id{};           // For selection and details; several plots may show one id.
  QPointF interval{};     // As fractions of the value, and a factor either way.
  bool prominent = true;  // Others are smaller, and labelled only where there is room.
  QString series{};       // For the figure's CSV, where the label does not tell.
  ErrorBound bound{};
  bool isQuiet = false;  // Just a dot to hover over or click, until it is selected.

  const QString& name() const { return series.isEmpty() ? label : series; }
  // Those of a provisional speed would cover the chart.
  bool hasWhiskers() const { return !interval.isNull() && (!marker.hollow || marker.isEstimate()); }
  QLineF spanOf(QPointF within) const {
    const QPointF factor = within + QPointF(1, 1);
    return {value.x() / factor.x(), value.y() / factor.y(), value.x() * factor.x(), value.y() * factor.y()};
  }
};

constexpr double shadeStrength = 0.1;

struct PlotLine {
  QString name;  // For the figure's CSV.
  QList<QPointF> values;
  QColor color;
  double width = 1;
  Qt::PenStyle style = Qt::SolidLine;
  bool shadeBelow = false;
  bool arrow = false;
  ErrorBound bound{};
  std::optional<double> namedNear{};  // Its name is written along it, as near to this x as is clear.

  void drawFor(const ErrorBound& itsBound) {
    bound = itsBound;
    if (bound) style = lossyLine;
  }
};

// A bar, a cell or a band.
struct PlotBox {
  QString name;  // For the figure's CSV.
  Interval x;
  Interval y;
  QColor fill;
  QString text{};  // Shown where it fits.
  QString id{};
  QString shortText{};  // In its place otherwise, cut to fit.
  ErrorBound bound{};   // With one it has a dashed edge.
  bool isBand = false;  // Of a strip at the top. Its short text is never cut, but stands above it.
  bool isOutlined = false;
};

// A part of a treemap.
struct PlotTile {
  QString name;  // For the figure's CSV.
  int depth;
  double size;
  double value;  // That its colour stands for; NaN if it has none.
  QColor fill;
  QString text;
  QString note;  // Below the text, where it fits.
  QString id;
  bool isOutlined = false;
};

// A named level across the whole plot.
struct PlotRule {
  double value;
  Qt::Orientation direction;
  QString label;
  bool stretchesAxis = true;  // Otherwise, if it lies beyond the rest, it is named at that edge.

  QString name() const;  // Its label without the figure, which the next measuring would change.
};

// Words in a corner, with an arrow that points into it.
struct PlotNote {
  QString text;
  bool isRight;
  bool isUp;
};

// One of a plot's parts that can have a label.
struct LabelOwner {
  enum Kind { Point, Line, Rule, Note };

  Kind kind = Point;
  qsizetype index = 0;

  auto operator<=>(const LabelOwner&) const = default;
};

struct PlotImage {
  QImage pixels;  // Null if only its colour bar is wanted.
  Interval x;
  Interval y;
  QList<QRgb> shades;  // Of its colour bar, from the lowest of `values` to the highest.
  Interval values;
  bool hasGaps = false;  // They are hatched.
  ErrorBound bound{};
  QList<Interval>
      neighbours{};  // Its bar leaves room for their values too, so that the pictures match in size.
  QString unit{};    // Of `values`.
};

struct LegendEntry {
  enum class Kind { Marker, Line, Box, Whisker, Hatch };

  QString name;
  Marker marker;
  Kind kind = Kind::Marker;
  bool canHide = false;
  bool hidden = false;
  Qt::PenStyle style = Qt::SolidLine;
  QString meaning{};  // For whoever hovers over it.

  LegendEntry explained(QString how) && {
    meaning = std::move(how);
    return std::move(*this);
  }
};

struct Plot {
  QString title{};
  PlotAxis x{};
  PlotAxis y{};
  QList<PlotPoint> points{};
  QList<PlotLine> lines{};
  QList<PlotBox> boxes{};
  QString emptyText{};
  double heightShare = 1;
  QList<PlotRule> rules{};
  std::optional<PlotImage> image{};
  QList<LegendEntry> legend{};                        // What no other plot of its figure needs.
  std::function<QString(QPointF value)> idOfPlace{};  // Where there is no point or box.
  bool fillsRow = false;
  bool pointsEndBars = false;   // Their labels then go to the right.
  bool pointsEndLines = false;  // The prominent ones. Their labels then stand in a column to the right.
  QList<PlotNote> notes{};
  // From the owner to the middle of its label, rightwards and upwards, in heights of the usual text.
  std::map<LabelOwner, QPointF> movedLabels{};
  QString conclusion{};     // The title of a slide, if it is not its figure's.
  QList<PlotTile> tiles{};  // The largest first, and each before its parts.

  bool isTreemap() const { return !tiles.isEmpty(); }

  QList<LabelOwner> labelled() const;
  QString nameOf(LabelOwner owner) const;
  QString labelOf(LabelOwner owner) const;
  void dropLabel(LabelOwner owner);
};

struct Figure {
  Theme theme;
  QString title{};  // Title and caption are for exports; the window says these things elsewhere.
  QString caption{};
  QString notice{};  // What must not be missed, such as a sample or a simulation.
  QList<Plot> plots{};
  int columns = 0;  // 0 lets the size decide.
  QList<LegendEntry> legend{};
  std::function<QString(const QString& id)> details{};  // A tooltip's HTML.
  double leastHeight = 0;                               // On the screen it scrolls rather than get lower.
  bool zoomsAsOne = false;
  qsizetype mainPlot = 0;  // The one for a slide.
  QString conclusion{};
  QStringList codecs{};  // That it draws, if its legend does not list them.

  QList<LegendEntry> fullLegend() const;
  QStringList panelNames() const;
  // Everything that is drawn as text, or that names a mark in its CSV.
  void forEachText(const std::function<void(QString&)>& change);
  // Throws a UsageError that lists them if there is none such.
  Figure withOnlyPanel(qsizetype index) const;
};

// Each plot is slow to lay out, and a saved run may have any number of datasets.
constexpr qsizetype mostPlots = 40;
void keepFirstPlots(Figure& figure);

// Just a message, without axes.
Figure emptyFigure(const QString& message);

}  // namespace packscope
