#include "ui/charts/color_bar.h"

#include <QPainter>
#include <cmath>

namespace packscope {
namespace {

constexpr int barGap = 6;
constexpr int barWidth = 9;
constexpr int barLabelGap = 4;

// With the digits that tell them apart, however far from zero they lie.
QStringList labelsAlong(Interval values) {
  if (values.low == values.high) return {QString::number(values.low)};
  const double size = std::max(std::abs(values.low), std::abs(values.high));
  const double needed = 2 + std::log10(size / (values.high / 2 - values.low / 2));
  const int wholeDigits =
      size >= 1 && size < 1e10 ? qFloor(std::log10(size)) + 1 : 0;  // Shorter than an exponent.
  const int digits = std::max(qCeil(std::clamp(needed, 3.0, 17.0)), wholeDigits);
  QStringList labels;
  for (const double share : {0.0, 0.5, 1.0})
    labels << QString::number(std::lerp(values.low, values.high, share), 'g', digits);
  return labels;
}

}  // namespace

int ColorBar::setImage(const PlotImage& image, const Theme& theme, const Medium& medium) {
  const int count = static_cast<int>(image.shades.size());
  labels_ = labelsAlong(image.values);
  strip_ = QImage(1, count, QImage::Format_RGB32);
  for (int i = 0; i < count; ++i)
    strip_.setPixel(0, count - 1 - i, image.shades[labels_.size() > 1 ? i : count / 2]);
  font_ = medium.font(11);
  theme_ = theme;
  int widest = 0;
  for (const Interval values : image.neighbours + QList{image.values}) {
    for (const QString& label : labelsAlong(values))
      widest = std::max(widest, QFontMetrics(font_).horizontalAdvance(label));
  }
  // A short unit follows the numbers, since a turned "m" would read as an "E".
  constexpr qsizetype longestUprightUnit = 3;
  unit_ = image.unit.size() > longestUprightUnit ? image.unit : "";
  const QString suffix = image.unit == unit_ ? "" : ' ' + image.unit;
  for (QString& label : labels_) label += suffix;
  const QFontMetrics metrics(font_);
  width_ = barWidth + barLabelGap + widest +
           (unit_.isEmpty() ? metrics.horizontalAdvance(suffix) : metrics.height());
  return barGap + width_ + barGap;
}

void ColorBar::placeBeside(const QRectF& area) {
  prepareGeometryChange();
  box_ = {area.right() + barGap, area.top(), static_cast<double>(width_), area.height()};
}

void ColorBar::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
  const QRectF bar(box_.topLeft(), QSizeF(barWidth, box_.height()));
  painter->drawImage(bar, strip_);
  painter->setPen(theme_.border);
  painter->drawRect(bar);
  painter->setFont(font_);
  painter->setPen(theme_.muted);
  const double digitHeight = QFontMetricsF(font_).capHeight();
  for (qsizetype i = 0; i < labels_.size(); ++i) {
    const double share =
        labels_.size() > 1 ? static_cast<double>(i) / static_cast<double>(labels_.size() - 1) : 0.5;
    painter->drawText(
        QPointF(bar.right() + barLabelGap, std::lerp(bar.bottom(), bar.top() + digitHeight, share)),
        labels_[i]);
  }
  painter->save();
  painter->translate(box_.bottomRight());
  painter->rotate(-90);
  const QFontMetricsF metrics(font_);
  const QString unit = metrics.elidedText(unit_, Qt::ElideRight, box_.height());
  painter->drawText(QPointF((box_.height() - metrics.horizontalAdvance(unit)) / 2, 1 - metrics.descent()),
                    unit);
  painter->restore();
}

}  // namespace packscope
