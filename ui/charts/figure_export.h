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
  // Where a point or a box with an id lies, in the drawing's pixels.
  struct Target {
    QString id;
    QRectF box;
    bool isPoint;
  };

  Drawing(const Figure& figure, const FigureSize& size);

  // What the user should know if it is too small for its labels, or else empty.
  const QString& warning() const { return warning_; }
  QSize pixels() const { return size_.pixels; }
  // Panel by panel: its boxes, then its points from the left.
  const QList<Target>& targets() const { return targets_; }
  const QList<FigurePart>& parts() const { return parts_; }
  double scale() const { return scale_; }  // Its pixels for each of its parts'.

  // These throw Error.
  QImage toImage(double scale = 1) const;
  QByteArray toSvg() const;
  void save(const std::filesystem::path& path) const;

 private:
  void paint(QPaintDevice& device, double scale) const;
  QByteArray toPng() const;
  QByteArray toPdf() const;
  double pictureToInches() const { return scale_ / size_.dotsPerInch; }

  FigureSize size_;
  double scale_;
  QString title_;
  QString warning_;
  QColor background_;
  QByteArray picture_;
  QList<Target> targets_;
  QList<FigurePart> parts_;
};

// Throws a UsageError unless the name ends in .png, .svg or .pdf.
void checkFigurePath(const std::filesystem::path& path, std::string_view alternative = {});

// As an export of that size lays it out.
std::unique_ptr<FigureScene> layOutForExport(const Figure& figure, const FigureSize& size);

}  // namespace packscope
