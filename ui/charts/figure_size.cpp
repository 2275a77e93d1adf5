#include "ui/charts/figure_size.h"

#include <QRegularExpression>
#include <array>
#include <cmath>

#include "core/base/error.h"

namespace packscope {

FigureSize FigurePreset::figureSize() const {
  return {parseFigureSize(size, dotsPerInch), static_cast<double>(dotsPerInch), fontPoints};
}

// The columns are as wide as in IEEE's journals.
std::span<const FigurePreset> figurePresets() {
  static constexpr std::array presets{
      FigurePreset{"Screen", "1600 × 1000 px", 150, 0, FigurePreset::Screen},
      FigurePreset{"Slide", "1920 × 1080 px", 144, 18, FigurePreset::Slide},
      FigurePreset{"One column", "3.5 × 2.9 in", 600, 7, FigurePreset::Paper},
      FigurePreset{"Two columns", "7.16 × 3.7 in", 600, 8, FigurePreset::Paper}};
  return presets;
}

const FigurePreset& findFigurePreset(const QString& name) {
  QStringList names;
  for (const FigurePreset& preset : figurePresets()) {
    if (preset.optionName() == name.trimmed().toLower().replace(' ', '-')) return preset;
    names << preset.optionName();
  }
  throw UsageError("'{}' is none of {}", name.toStdString(), names.join(", ").toStdString());
}

QSize parseFigureSize(const QString& text, double dotsPerInch) {
  static const QRegularExpression pattern(
      R"(^\s*(\d*\.?\d+)\s*(px|mm|cm|in)?\s*[x×*]\s*(\d*\.?\d+)\s*(px|mm|cm|in|)(?:(?<=in)ch(?:es)?)?\s*$)",
      QRegularExpression::UseUnicodePropertiesOption);
  const QRegularExpressionMatch match = pattern.match(text.toLower());
  const QString unit = match.captured(4);
  if (!match.hasMatch() || (!match.captured(2).isEmpty() && match.captured(2) != unit))
    throw UsageError("'{}' is not a size like 1600x1000, 89x70mm or 3.5x2.75in", text.toStdString());
  const double factor = unit == "in"   ? dotsPerInch
                        : unit == "cm" ? dotsPerInch / 2.54
                        : unit == "mm" ? dotsPerInch / 25.4
                                       : 1;
  const double width = std::round(match.captured(1).toDouble() * factor);
  const double height = std::round(match.captured(3).toDouble() * factor);
  if (std::min(width, height) < smallestFigureSide || std::max(width, height) > largestFigureSide) {
    throw UsageError("'{}' is {}x{} pixels, and a side has from {} to {}", text.toStdString(), width, height,
                     smallestFigureSide, largestFigureSide);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace packscope
