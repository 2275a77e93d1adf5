#pragma once

#include <QImage>
#include <QPicture>
#include <filesystem>

#include "ui/charts/figure.h"

namespace packscope {

constexpr int smallestFigureSide = 100;
constexpr int largestFigureSide = 16384;

struct ExportOptions {
  QSize pixels{1600, 1000};
  double dotsPerInch = 150;  // Gives PDF and SVG their size, and is noted in a PNG.
  double fontPoints = 0;     // 0 suits the text to the size.
};

// A figure that is laid out, which needs the GUI thread. The slow part, turning it into an image or
// a file, can then run on any thread.
class Drawing {
 public:
  Drawing(const Figure& figure, const ExportOptions& options);

  // These throw Error.
  QImage toImage(double scale = 1) const;
  void save(const std::filesystem::path& path) const;

 private:
  void paint(QPaintDevice& device, double scale) const;
  QByteArray toPng() const;
  QByteArray toSvg() const;
  QByteArray toPdf() const;
  double pictureToInches() const { return scale_ / options_.dotsPerInch; }

  ExportOptions options_;
  double scale_;
  QString title_;
  QColor background_;
  QByteArray picture_;
};

// Throws a UsageError unless the name ends in .png, .svg or .pdf.
void checkFigurePath(const std::filesystem::path& path);

// "1600x1000". Throws UsageError.
QSize parseFigureSize(const QString& text);

}  // namespace packscope
