#pragma once

#include <QSize>
#include <QString>
#include <span>

namespace packscope {

constexpr int smallestFigureSide = 100;
constexpr int largestFigureSide = 16384;
constexpr double smallestPoints = 7;  // What journals ask of a figure's text.

struct FigureSize {
  QSize pixels{1600, 1000};
  double dotsPerInch = 150;  // Gives PDF and SVG their size, and is noted in a PNG.
  double fontPoints = 0;     // 0 suits the text to the size.
};

struct FigurePreset {
  // A slide has one panel under its conclusion. A paper's own caption says what a title and a caption would.
  enum Use { Screen, Slide, Paper };

  const char* name;
  const char* size;
  int dotsPerInch;
  double fontPoints;
  Use use;

  QString optionName() const { return QString(name).toLower().replace(' ', '-'); }
  FigureSize figureSize() const;
};

std::span<const FigurePreset> figurePresets();

// These throw UsageError. A size is like "1600x1000", "89 x 70 mm" or "3.5x2.75in".
const FigurePreset& findFigurePreset(const QString& name);
QSize parseFigureSize(const QString& text, double dotsPerInch);

}  // namespace packscope
