#include "ui/views/slice_figure.h"

#include <fmt/format.h>
#include <array>
#include <cmath>

#include "core/words/evidence_words.h"
#include "ui/support/text.h"
#include "ui/views/plane_plot.h"

namespace packscope {
namespace {

// The curve breaks at what is not a finite number, and a band marks the gap.
Plot curvePlot(const Slice& slice, const std::vector<double>& values, const QColor& color,
               const ErrorBound& bound, Interval range, const Theme& theme) {
  const auto left = static_cast<double>(slice.left);
  const double margin =
      range.high > range.low ? (range.high - range.low) * 0.06 : std::max(std::abs(range.low) * 0.01, 1e-6);
  range = {range.low - margin, range.high + margin};
  Plot plot{.x = {.range = Interval{left - 0.5, left + static_cast<double>(values.size()) - 0.5}},
            .y = {.range = range}};
  for (size_t i = 0; i < values.size();) {
    const bool isGap = !std::isfinite(values[i]);
    const double from = left + static_cast<double>(i);
    PlotLine line{.name = "values", .values = {}, .color = color, .bound = bound};
    for (; i < values.size() && std::isfinite(values[i]) != isGap; ++i)
      line.values << QPointF(left + static_cast<double>(i), values[i]);
    const Interval across{from - 0.5, line.values.back().x() + 0.5};
    if (isGap) {
      plot.boxes << PlotBox{gapName, across, range, theme.tinted(theme.muted, 0.2)};
      plot.legend = {{gapName, {plot.boxes[0].fill}, LegendEntry::Kind::Box}};
      continue;
    }
    if (line.values.size() == 1) line.values = {{across.low, values[i - 1]}, {across.high, values[i - 1]}};
    plot.lines << line;
  }
  return plot;
}

Interval rangeOf(std::initializer_list<const std::vector<double>*> curves) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (const std::vector<double>* curve : curves) {
    for (const double value : *curve) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range.low <= range.high ? range : Interval{0, 0};
}

}  // namespace

SliceFigure::SliceFigure(SliceChange change, const SliceFigure* earlier) : change_(std::move(change)) {
  const Slice& was = slice();
  if (was.height == 1) return;
  const Interval values{was.low, was.high};
  const double bound = change_.errors.bound;
  shades_ = {earlier && earlier->change_.before == change_.before
                 ? earlier->shades_[0]
                 : Shades(was.values, was.width, values, Shades::Kind::Rising),
             {change_.after, change_.width, values, Shades::Kind::Rising},
             {change_.difference, change_.width, {-bound, bound}, Shades::Kind::Diverging}};
}

QList<Plot> SliceFigure::plots(const Theme& theme) const {
  const Slice& was = slice();
  const RowKey& row = change_.row;
  const double bound = change_.errors.bound;
  const std::array titles{qt("Before: " + change_.item().name + ", " + was.position),
                          qt("After " + row.spec.label() + ", " + allowanceOf(row.bound, change_.item())),
                          QString("Difference")};
  const std::array values{&was.values, &change_.after, &change_.difference};
  QList<Plot> plots;
  for (size_t i = 0; i < pictures; ++i) {
    const ErrorBound asked = i == 0 ? ErrorBound() : row.bound;
    const bool isDifference = values[i] == &change_.difference;
    Plot plot =
        shades_.empty()
            ? curvePlot(was, *values[i], i == 0 ? theme.muted : markerOf(row, theme).color, asked,
                        isDifference ? Interval{-bound, bound} : rangeOf({values[0], values[1]}), theme)
            : planePlot(was, shades_[i], theme);
    if (plot.image) {
      plot.image->bound = asked;
      // With room for the labels of most bounds, the pictures keep their size while it moves.
      plot.image->neighbours = {{was.low, was.high}, {-bound, bound}, {-0.00123, 0.00123}};
    } else if (isDifference && bound > 0) {
      plot.rules = {{bound, Qt::Horizontal, "the bound"}, {-bound, Qt::Horizontal, {}}};
    }
    if (change_.before->hasUnmeasured() && !plot.legend.isEmpty())
      plot.legend[0].name = "not in the sample, or not a number";
    plot.title = titles[i];
    plot.idOfPlace = [self = shared_from_this()](QPointF place) { return self->idAt(place); };
    plots << plot;
  }
  return plots;
}

// The index among the slice's values.
QString SliceFigure::idAt(QPointF place) const {
  const Slice& was = slice();
  if (change_.source == SliceChange::Source::ThinnedSlice) return {};
  if (!shades_.empty()) {
    const std::optional<size_t> shade = shadeAt(was, place, was.height, was.width);
    return shade ? QString::number(*shade) : QString();
  }
  const double column = std::floor(place.x() + 0.5) - static_cast<double>(was.left);
  return column < 0 || column >= static_cast<double>(was.width) ? QString() : QString::number(qRound(column));
}

QString SliceFigure::tooltipOf(const QString& id) const {
  const Slice& was = slice();
  const size_t i = id.toULongLong();
  const QString title = shades_.empty() ? QString("Element %1").arg(was.left + i) : placeOf(was, i);
  if (!std::isfinite(was.values.at(i)))
    return detailsTooltip(title, {},
                          change_.before->hasUnmeasured() ? "Not in the sample, or not a number."
                                                          : gapName + QString(": it comes back exactly."));
  // As many digits as tell the value from its neighbours in its own type.
  const auto exact = [](double value) {
    return qt(static_cast<float>(value) == value ? fmt::format("{}", static_cast<float>(value))
                                                 : fmt::format("{}", value));
  };
  return detailsTooltip(title, {{"Before", exact(was.values[i])},
                                {"After", exact(change_.after[i])},
                                {"Difference", QString::asprintf("%+.3g", change_.difference[i])},
                                {"Bound", "±" + QString::number(change_.errors.bound, 'g', 3)}});
}

}  // namespace packscope
