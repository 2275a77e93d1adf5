#include "ui/charts/shades.h"

#include <QPainter>
#include <cmath>
#include <cstring>

namespace packscope {
namespace {

// An odd number, so that a diverging scale has a step for zero. The next is for gaps.
constexpr int shadeCount = 255;

// Lightness rises evenly, or from both ends to the middle, so they also read to the colour-blind.
QList<QColor> stopsOf(Shades::Kind kind, const Theme& theme) {
  if (theme.isGray) return {0x101010, 0xF4F4F4};
  if (kind == Shades::Kind::Rising) return {0x3E1E78, 0x2E5494, 0x249292, 0x74C660, 0xFAEC5C};
  if (theme.isDark) return {0x9CCBFF, 0x3A72B4, 0x22262E, 0xB4562E, 0xFFB98A};
  return {0x1A4E96, 0x7FB0DC, 0xF5F4F2, 0xEC9C72, 0xA3261F};
}

QRgb shadeAt(double share, const QList<QColor>& stops) {
  const double at = std::min(share, 0.9999) * static_cast<double>(stops.size() - 1);
  const QColor& from = stops[qFloor(at)];
  const QColor& to = stops[qFloor(at) + 1];
  const auto mix = [part = at - std::floor(at)](int a, int b) { return qRound(a + (b - a) * part); };
  return qRgb(mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue()));
}

}  // namespace

Shades::Shades(std::span<const double> values, size_t width, Interval range, Kind kind)
    : steps_(static_cast<int>(width), static_cast<int>(values.size() / width), QImage::Format_Indexed8),
      range_(range),
      kind_(kind) {
  const bool isFlat = !(range.high > range.low);
  const double low = range.low;
  const double stepsInOne = isFlat ? 0 : (shadeCount - 1) / (range.high - range.low);
  const double first = isFlat ? shadeCount / 2.0 : 0.5;
  // Without branches, since it runs over a million values for each move of a slider.
  for (int row = 0; row < steps_.height(); ++row) {
    uchar* steps = steps_.scanLine(row);
    const double* from = &values[row * width];
    for (size_t i = 0; i < width; ++i) {
      const double step = (from[i] - low) * stepsInOne + first;
      const double within = std::min(std::max(0.0, step), shadeCount - 1.0);
      steps[i] = static_cast<uchar>(static_cast<int>(std::isfinite(from[i]) ? within : shadeCount));
    }
    hasGaps_ = hasGaps_ || std::memchr(steps, shadeCount, width) != nullptr;
  }
}

PlotImage Shades::image(Interval x, Interval y, const Theme& theme) const {
  const QList<QColor> stops = stopsOf(kind_, theme);
  QList<QRgb> shades;
  for (int i = 0; i < shadeCount; ++i) shades << shadeAt(i / (shadeCount - 1.0), stops);
  QImage pixels = steps_;
  pixels.setColorTable(shades + QList<QRgb>{0});
  return {pixels.convertToFormat(QImage::Format_ARGB32_Premultiplied), x, y, shades, range_, hasGaps_};
}

void paintHatch(QPainter& painter, const QRectF& box, const Theme& theme) {
  constexpr int spacing = 5;
  painter.fillRect(box, theme.tinted(theme.muted, 0.2));
  painter.setPen(QPen(theme.tinted(theme.muted, 0.7), 0.8, Qt::SolidLine, Qt::FlatCap));
  // Cut to the box here, since an SVG has no clipping.
  for (int along = spacing; along < box.width() + box.height(); along += spacing) {
    const double right = std::min<double>(along, box.width());
    const double down = std::min<double>(along, box.height());
    painter.drawLine(box.topLeft() + QPointF(right, along - right),
                     box.topLeft() + QPointF(along - down, down));
  }
}

}  // namespace packscope
