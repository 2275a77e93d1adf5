#pragma once

#include "core/analysis/slice.h"
#include "ui/charts/shades.h"

// A slice is drawn along its coordinates with north up, or else along its indices. So a plot's values are
// turned into places by these functions alone.
namespace packscope {

constexpr const char* gapName = "missing, or an outlier";

// `shades` cover the slice evenly at any resolution, row by row in the array's own order. The colour bar has
// the slice's unit, which is `image->unit`.
Plot planePlot(const Slice& slice, const Shades& shades, const Theme& theme);

// The elements that a rectangle meets, or else the nearest, in the item's dimensions.
Box boxAt(const Slice& slice, Interval x, Interval y);
// Which of `height` times `width` shades lies there, if any.
std::optional<size_t> shadeAt(const Slice& slice, QPointF value, size_t height, size_t width);
// "lat = 45.7°N, lon = 11.3°E" or "Row 3, column 12".
QString placeAt(const Slice& slice, QPointF value);
QString placeOf(const Slice& slice, size_t index);  // The same, for one of its values.

}  // namespace packscope
