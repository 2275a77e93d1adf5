#include "ui/charts/scale.h"

#include <QLocale>
#include <algorithm>
#include <cmath>

namespace packscope {
namespace {

using Values = std::vector<double>;

double roundStep(double atLeast) {
  const double power = std::pow(10, std::floor(std::log10(atLeast)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= atLeast) return factor * power;
  }
  return 10 * power;
}

Values evenlySpaced(Interval range, double step) {
  Values values;
  const double first = std::ceil(range.low / step - 1e-9);
  for (int i = 0; i < 200 && (first + i) * step <= range.high + step * 1e-9; ++i)
    values.push_back((first + i) * step);
  return values;
}

// `factors` times every `stride`th power of ten.
Values byDecades(Interval exponents, const Values& factors, int stride = 1) {
  Values values;
  for (int exponent = qFloor(exponents.low / stride) * stride; exponent <= exponents.high;
       exponent += stride) {
    for (const double factor : factors) {
      const double position = exponent + std::log10(factor);
      if (position >= exponents.low - 1e-9 && position <= exponents.high + 1e-9)
        values.push_back(factor * std::pow(10, exponent));
    }
  }
  return values;
}

Values logarithmicTicks(Interval exponents, double gap) {
  // Over less than a decade, even steps read better; they are closest at the top.
  const Interval range{std::pow(10, exponents.low), std::pow(10, exponents.high)};
  const Values even = evenlySpaced(range, roundStep(range.high * (1 - std::pow(10, -gap))));
  Values rounds = byDecades(exponents, {1}, std::max(1, qCeil(gap)));
  for (const auto& [closest, factors] :
       {std::pair{3.0, Values{1, 3}}, {2.0, {1, 2, 5}}, {4.0 / 3, {1, 1.5, 2, 3, 5, 7}}}) {
    if (std::log10(closest) >= gap) rounds = byDecades(exponents, factors);
  }
  return exponents.high - exponents.low < 1 && even.size() > rounds.size() ? even : rounds;
}

// The seconds in a minute, an hour or a day, from where a time is told in those.
double unitOfTime(double seconds) {
  for (const double unit : {86400, 3600, 60}) {
    if (seconds >= 2 * unit) return unit;
  }
  return 1;
}

QString plainNumber(double value) {
  static const QLocale english(QLocale::English);
  if (value != 0 && (std::abs(value) < 1e-4 || std::abs(value) >= 1e9))
    return english.toString(value, 'g', 6);
  QString text = english.toString(value == 0 ? 0 : value, 'f', 8);
  while (text.endsWith('0')) text.chop(1);
  return text.endsWith('.') ? text.chopped(1) : text;
}

Interval fitted(const Values& positions, bool logarithmic) {
  if (positions.empty()) return logarithmic ? Interval{0, 4} : Interval{1, 3};
  const auto [low, high] = std::ranges::minmax(positions);
  const double span = std::max(high - low, logarithmic ? 0.1 : std::max(std::abs(high) * 0.02, 1e-12));
  // Snapping keeps the axes still while new samples nudge the points.
  const double step = roundStep(span / 40);
  const double margin = (span - (high - low)) / 2 + span * 0.06;
  return {std::floor((low - margin) / step) * step, std::ceil((high + margin) / step) * step};
}

}  // namespace

Scale::Scale(const PlotAxis& axis, const Values& values) : axis_(axis) {
  Values positions;
  for (const double value : values) {
    if (std::isfinite(value) && (value > 0 || !axis.logarithmic)) positions.push_back(position(value));
  }
  shown_ = fitted(positions, axis.logarithmic);
  if (axis.range) show({position(axis.range->low), position(axis.range->high)});
}

double Scale::position(double value) const {
  return axis_.logarithmic ? std::log10(std::max(value, 1e-30)) : value;
}

double Scale::valueAt(double position) const { return axis_.logarithmic ? std::pow(10, position) : position; }

void Scale::show(Interval positions) {
  // What starts at nothing, such as a time or a cost, has no values below that.
  if (!axis_.logarithmic && axis_.range && axis_.range->low == 0 && positions.low < 0)
    positions = {0, positions.high - positions.low};
  // Past these limits, ticks would no longer differ or could not be written.
  const double size = std::max(std::abs(positions.low), std::abs(positions.high));
  const double narrowest = axis_.logarithmic ? 1e-5 : size * 1e-6;
  if (positions.high - positions.low > narrowest && size < (axis_.logarithmic ? 30 : 1e18))
    shown_ = positions;
}

QList<Tick> Scale::ticks(double pixels, double gapPixels) const {
  QList<Tick> ticks;
  if (!axis_.names.isEmpty()) {
    // Names of sizes may be thinned out, from the largest down; names of rows may not.
    constexpr double closestPixels = 38;
    for (auto name = axis_.names.rbegin(); name != axis_.names.rend(); ++name) {
      const double at = fraction(name->value);
      const bool isCrowded = axis_.logarithmic && !ticks.isEmpty() &&
                             std::abs(fraction(ticks.front().value) - at) * pixels < closestPixels;
      if (at >= 0 && at <= 1 && !isCrowded) ticks.prepend(*name);
    }
    return ticks;
  }
  const double gap = (shown_.high - shown_.low) * std::min(gapPixels / std::max(pixels, 1.0), 0.25);
  const auto unitAt = [this](double value) { return axis_.unit == "s" ? unitOfTime(value) : 1; };
  const double unit = unitAt(shown_.high);
  for (double value : axis_.logarithmic ? logarithmicTicks(shown_, gap)
                                        : evenlySpaced(shown_, roundStep(gap / unit) * unit)) {
    if (const double own = unitAt(value); axis_.logarithmic && own > 1 && gap > 0.2) {
      const double step = own * std::pow(10, std::floor(std::log10(value / own)));
      value = std::round(value / step) * step;
      if (fraction(value) < 0 || fraction(value) > 1) continue;
    }
    // Qt Charts would drop the neighbour of an empty label too.
    if (const QString label = axis_.format ? axis_.format(value) : plainNumber(value); !label.isEmpty())
      ticks << Tick{value, label};
  }
  return ticks;
}

}  // namespace packscope
