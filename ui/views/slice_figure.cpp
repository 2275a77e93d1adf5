#include "ui/views/slice_figure.h"

#include <fmt/format.h>
#include <array>
#include <cmath>

#include "core/worker/worker.h"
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

}  // namespace

SliceFigure::SliceFigure(SliceChange change) : change_(std::move(change)) {
  const Slice& was = change_.before;
  if (was.height == 1) return;
  for (const Slice* slice : {&change_.before, &change_.after})
    shades_.emplace_back(slice->values, was.width, Interval{was.low, was.high}, Shades::Kind::Rising);
  shades_.emplace_back(change_.difference, was.width, Interval{-change_.bound, change_.bound},
                       Shades::Kind::Diverging);
}

Figure SliceFigure::figure(const Theme& theme) const {
  const Slice& was = change_.before;
  const RowKey& row = change_.row;
  const std::array titles{qt("As it was: " + was.position + " of " + row.dataset->items[change_.item].name),
                          "Back from " + qt(row.label()), "Difference, " + qt(row.label())};
  const std::array values{&was.values, &change_.after.values, &change_.difference};
  Figure figure{.theme = theme, .columns = 3, .zoomsAsOne = true};
  for (size_t i = 0; i < titles.size(); ++i) {
    const ErrorBound bound = i == 0 ? ErrorBound() : row.bound;
    const bool isDifference = values[i] == &change_.difference;
    Plot plot = shades_.empty()
                    ? curvePlot(was, *values[i], i == 0 ? theme.muted : markerOf(row, theme).color, bound,
                                isDifference ? Interval{-change_.bound, change_.bound}
                                             : Interval{change_.least, change_.most},
                                theme)
                    : planePlot(was, shades_[i], theme);
    if (plot.image) {
      plot.image->bound = bound;
      plot.image->neighbours = {{was.low, was.high}, {-change_.bound, change_.bound}};
    } else if (isDifference) {
      plot.rules = {{change_.bound, Qt::Horizontal, "the bound"}, {-change_.bound, Qt::Horizontal, {}}};
    }
    if (change_.hasUnmeasured && !plot.legend.isEmpty())
      plot.legend[0].name = "not in the sample, or not a number";
    plot.title = titles[i];
    plot.idOfPlace = [self = shared_from_this()](QPointF place) { return self->idAt(place); };
    figure.plots << plot;
  }
  figure.details = [self = shared_from_this()](const QString& id) { return self->tooltipOf(id); };
  return figure;
}

// The index among the slice's values.
QString SliceFigure::idAt(QPointF place) const {
  const Slice& slice = change_.before;
  if (!shades_.empty()) {
    const std::optional<size_t> shade = shadeAt(slice, place, slice.height, slice.width);
    return shade ? QString::number(*shade) : QString();
  }
  const double column = std::floor(place.x() + 0.5) - static_cast<double>(slice.left);
  return column < 0 || column >= static_cast<double>(slice.width) ? QString()
                                                                  : QString::number(qRound(column));
}

QString SliceFigure::tooltipOf(const QString& id) const {
  const Slice& was = change_.before;
  const size_t i = id.toULongLong();
  const QString title = shades_.empty() ? QString("Element %1").arg(was.left + i) : placeOf(was, i);
  if (!std::isfinite(was.values.at(i)))
    return detailsTooltip(title, {},
                          change_.hasUnmeasured ? "Not in the sample, or not a number."
                                                : gapName + QString(": it comes back exactly."));
  // As many digits as tell the value from its neighbours in its own type.
  const auto exact = [](double value) {
    return qt(static_cast<float>(value) == value ? fmt::format("{}", static_cast<float>(value))
                                                 : fmt::format("{}", value));
  };
  return detailsTooltip(title, {{"As it was", exact(was.values[i])},
                                {"As it comes back", exact(change_.after.values[i])},
                                {"Difference", QString::asprintf("%+.3g", change_.difference[i])},
                                {"Bound", "±" + QString::number(change_.bound, 'g', 3)}});
}

std::shared_ptr<const SliceFigure> restoreSlice(const RowKey& row, size_t item,
                                                std::optional<uint64_t> number, const SliceFigure* earlier,
                                                const std::stop_token& stop) {
  static_assert(SliceChange::mostAskedFor <= Worker::mostRestoredBytes);
  Worker worker;
  const auto restore = [&](uint64_t offset, uint64_t bytes) {
    return worker.restore(row, {offset, bytes}, {}, stop);
  };
  return std::make_shared<const SliceFigure>(
      SliceChange(row, item, number, earlier ? &earlier->change() : nullptr, restore));
}

}  // namespace packscope
