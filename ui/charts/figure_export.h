#pragma once

#include <QImage>
#include <QPicture>
#include <filesystem>

#include "ui/charts/figure.h"
#include "ui/charts/figure_scene.h"
#include "ui/charts/figure_size.h"

namespace packscope {

// A figure that is laid out, which needs the GUI thread. The slow part, turning it into an image or
// a file, can then run on any thread.
class Drawing {
 public:
  Drawing(const Figure& figure, const FigureSize& size);

  // What the user should know if it is too small for its labels, or else empty.
  const QString& warning() const { return warning_; }

  // These throw Error.
  QImage toImage(double scale = 1) const;
  void save(const std::filesystem::path& path) const;

 private:
  void paint(QPaintDevice& device, double scale) const;
  QByteArray toPng() const;
  QByteArray toSvg() const;
  QByteArray toPdf() const;
  double pictureToInches() const { return scale_ / size_.dotsPerInch; }

  FigureSize size_;
  double scale_;
  QString title_;
  QString warning_;
  QColor background_;
  QByteArray picture_;
};

// Throws a UsageError unless the name ends in .png, .svg or .pdf.
void checkFigurePath(const std::filesystem::path& path);

// As an export of that size lays it out.
std::unique_ptr<FigureScene> layOutForExport(const Figure& figure, const FigureSize& size);

}  // namespace packscope
