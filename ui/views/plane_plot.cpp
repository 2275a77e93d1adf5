#include "ui/views/plane_plot.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/coordinates.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

// Where the elements of a slice's axis lie on a plot's.
class PlaneRuler {
 public:
  PlaneRuler(const SliceAxis& axis, uint64_t first, uint64_t values, bool isUpright)
      : axis_(axis),
        first_(static_cast<double>(first)),
        length_(std::llround(static_cast<double>(values) * axis.step)) {
    using enum ItemAxis::Heading;
    const bool fallsByDefault = axis.heading == Unknown && axis.values.empty();
    if (isUpright ? axis.heading == South || axis.heading == Down || fallsByDefault : axis.heading == Left)
      sign_ = -1;
  }

  Interval range() const {
    return {std::min(edgeOf(0), edgeOf(length_)), std::max(edgeOf(0), edgeOf(length_))};
  }
  bool contains(double value) const { return value >= range().low && value < range().high; }

  // In elements from the first one's outer edge.
  double elementsTo(double value) const {
    const bool rises = edgeOf(0) < edgeOf(length_);
    uint64_t low = 0;
    for (uint64_t high = length_; high - low > 1;) {
      const uint64_t middle = (low + high) / 2;
      ((edgeOf(middle) <= value) == rises ? low : high) = middle;
    }
    return static_cast<double>(low) +
           std::clamp((value - edgeOf(low)) / (edgeOf(low + 1) - edgeOf(low)), 0.0, 1.0);
  }
  // Of so many that cover the elements evenly.
  uint64_t cellAt(double value, uint64_t cells) const {
    const double cell = elementsTo(value) * static_cast<double>(cells) / static_cast<double>(length_);
    return std::min(static_cast<uint64_t>(cell), cells - 1);
  }

  void cut(Box& box, Interval values) const {
    const double ends[] = {elementsTo(values.low), elementsTo(values.high)};
    const uint64_t start = std::min(static_cast<uint64_t>(std::ranges::min(ends)), length_ - 1);
    box.start.at(axis_.dimension) += start;
    box.size[axis_.dimension] =
        std::max(static_cast<uint64_t>(std::ceil(std::ranges::max(ends))), start + 1) - start;
  }

  // The cell that each pixel shows, from the lowest value on. Uneven coordinates get finer pixels.
  std::vector<int> cellsOfPixels(int cells) const {
    const int pixels = isEven() ? cells : std::clamp<int>(cells * 16, 1024, Slice::longestSide);
    const Interval all = range();
    std::vector<int> shown(pixels);
    for (int i = 0; i < pixels; ++i)
      shown[i] = static_cast<int>(cellAt(std::lerp(all.low, all.high, (i + 0.5) / pixels), cells));
    return shown;
  }

  PlotAxis plotAxis() const {
    const bool areIndices = axis_.values.empty();
    const Interval all = range();
    const int digits = digitsToTell(all.low, all.high, 100);
    return {qt(titleOf(axis_)), false, all, [=, sign = sign_](double value) {
              if (!areIndices) return QString::number(sign * value + 0.0, 'g', digits);
              return value == std::floor(value) ? QString::number(std::abs(value), 'f', 0) : QString();
            }};
  }

  // Of the element that one of the slice's values was read from.
  std::string placeOf(uint64_t value, std::string_view otherwise) const {
    const auto element = static_cast<uint64_t>((static_cast<double>(value) + 0.5) * axis_.step);
    const uint64_t index = static_cast<uint64_t>(first_) + element;
    return axis_.name.empty() ? fmt::format("{} {}", otherwise, index) : placeAlong(axis_, element, index);
  }

 private:
  // A cell reaches half way to each neighbour.
  double edgeOf(uint64_t element) const {
    const std::vector<double>& at = axis_.values;
    if (at.empty()) return sign_ * (first_ + static_cast<double>(element));
    if (at.size() == 1) return sign_ * (at[0] - 0.5 + static_cast<double>(element));
    const uint64_t next = std::clamp<uint64_t>(element, 1, at.size() - 1);
    return sign_ * std::lerp(at[next - 1], at[next], element == 0 ? -0.5 : element == at.size() ? 1.5 : 0.5);
  }

  // To within what a screen would show.
  bool isEven() const {
    const double span = edgeOf(length_) - edgeOf(0);
    for (uint64_t i = 1; i < axis_.values.size(); ++i) {
      if (std::abs((edgeOf(i) - edgeOf(0)) / span - static_cast<double>(i) / static_cast<double>(length_)) >
          1e-3)
        return false;
    }
    return true;
  }

  const SliceAxis& axis_;
  double first_;
  uint64_t length_;
  double sign_ = 1;
};

struct PlaneLayout {
  // A height stands upright before a latitude does.
  explicit PlaneLayout(const Slice& slice)
      : isTransposed(uprightness(slice.columns) > uprightness(slice.rows)),
        rows(slice.rows, slice.top, slice.height, !isTransposed),
        columns(slice.columns, slice.left, slice.width, isTransposed) {}

  static int uprightness(const SliceAxis& axis) {
    using enum ItemAxis::Heading;
    return axis.heading == Up || axis.heading == Down ? 2 : axis.heading == North || axis.heading == South;
  }
  const PlaneRuler& x() const { return isTransposed ? rows : columns; }
  const PlaneRuler& y() const { return isTransposed ? columns : rows; }
  // With the columns' value as x.
  QPointF asStored(QPointF value) const { return isTransposed ? value.transposed() : value; }

  bool isTransposed;
  PlaneRuler rows;
  PlaneRuler columns;
};

QImage laidOut(const QImage& cells, const PlaneLayout& layout) {
  const QSize size = layout.isTransposed ? cells.size().transposed() : cells.size();
  std::vector<int> across = layout.x().cellsOfPixels(size.width());
  std::vector<int> upwards = layout.y().cellsOfPixels(size.height());
  for (int& row : layout.isTransposed ? across : upwards) row *= cells.width();
  QImage pixels(static_cast<int>(across.size()), static_cast<int>(upwards.size()), cells.format());
  for (int line = 0; line < pixels.height(); ++line) {
    const QRgb* from = reinterpret_cast<const QRgb*>(cells.constBits()) + upwards[pixels.height() - 1 - line];
    auto* to = reinterpret_cast<QRgb*>(pixels.scanLine(line));
    for (const int offset : across) *to++ = from[offset];
  }
  return pixels;
}

}  // namespace

Plot planePlot(const Slice& slice, const Shades& shades, const Theme& theme) {
  const PlaneLayout layout(slice);
  Plot plot{.x = layout.x().plotAxis(),
            .y = layout.y().plotAxis(),
            .image = shades.image(layout.x().range(), layout.y().range(), theme)};
  plot.image->pixels = laidOut(plot.image->pixels, layout);
  plot.image->unit = qt(slice.unit);
  if (plot.image->hasGaps) plot.legend << LegendEntry{gapName, {}, LegendEntry::Kind::Hatch};
  return plot;
}

Box boxAt(const Slice& slice, Interval x, Interval y) {
  const PlaneLayout layout(slice);
  Box box = slice.box;
  layout.x().cut(box, x);
  layout.y().cut(box, y);
  return box;
}

std::optional<size_t> shadeAt(const Slice& slice, QPointF value, size_t height, size_t width) {
  const PlaneLayout layout(slice);
  if (!layout.x().contains(value.x()) || !layout.y().contains(value.y())) return std::nullopt;
  const QPointF at = layout.asStored(value);
  return layout.rows.cellAt(at.y(), height) * width + layout.columns.cellAt(at.x(), width);
}

QString placeAt(const Slice& slice, QPointF value) {
  const PlaneLayout layout(slice);
  const QPointF at = layout.asStored(value);
  return placeOf(slice, layout.rows.cellAt(at.y(), slice.height) * slice.width +
                            layout.columns.cellAt(at.x(), slice.width));
}

QString placeOf(const Slice& slice, size_t index) {
  const PlaneLayout layout(slice);
  return qt(layout.rows.placeOf(index / slice.width, "Row") + ", " +
            layout.columns.placeOf(index % slice.width, "column"));
}

}  // namespace packscope
