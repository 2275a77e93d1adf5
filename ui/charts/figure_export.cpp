#include "ui/charts/figure_export.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "core/base/error.h"
#include "core/os/output_files.h"

namespace packscope {
namespace {

constexpr double pointsPerInch = 72;
constexpr double inchesPerMetre = 39.3701;

// Pixels of the export for each of the scene.
double scaleOf(const Figure& figure, const FigureSize& size) {
  const auto forPoints = [&](double points) {
    return points / pointsPerInch * size.dotsPerInch / usualTextPixels;
  };
  const double room = std::sqrt(std::max(1.0, static_cast<double>(figure.plots.size()) / 2.5));
  const double suiting = std::min(size.pixels.width() / 900.0, size.pixels.height() / 560.0) / room;
  // The scene stays of a size that can be laid out.
  return std::clamp(
      size.fontPoints > 0 ? forPoints(size.fontPoints) : std::max(suiting, forPoints(smallestPoints)),
      size.pixels.width() / 8000.0, std::max(size.pixels.width() / 100.0, 1.0));
}

// A picture is played back in proportion to the device's resolution, so all get the picture's own.
int pictureDpi() { return QPicture().logicalDpiX(); }

QList<Drawing::Target> targetsIn(const PlotGeometry& geometry, double scale) {
  const Plot& plot = geometry.content().plot;
  QList<Drawing::Target> targets;
  const auto add = [&](const QString& id, const QRectF& box, bool isPoint) {
    if (!id.isEmpty() && !box.isEmpty())
      targets << Drawing::Target{id, {box.topLeft() * scale, box.size() * scale}, isPoint};
  };
  for (const PlotBox& box : plot.boxes) add(box.id, geometry.toPixels(box), false);
  QList<qsizetype> points = geometry.visible();
  std::ranges::stable_sort(points, {}, [&](qsizetype i) { return geometry.centreOf(i).x(); });
  for (const qsizetype i : std::as_const(points)) add(plot.points[i].id, geometry.markerBoxOf(i), true);
  return targets;
}

QString suffixOf(const std::filesystem::path& path) { return QFileInfo(path.c_str()).suffix().toLower(); }

}  // namespace

std::unique_ptr<FigureScene> layOutForExport(const Figure& figure, const FigureSize& size) {
  const double scale = scaleOf(figure, size);
  const double smallest = smallestPoints / pointsPerInch * size.dotsPerInch / scale;
  auto scene = std::make_unique<FigureScene>(Medium{true, qCeil(std::min(smallest - 1e-6, usualTextPixels))});
  scene->setFigure(figure, QSizeF(size.pixels) / scale);
  return scene;
}

Drawing::Drawing(const Figure& figure, const FigureSize& size)
    : size_(size), scale_(scaleOf(figure, size)), title_(figure.title), background_(figure.theme.surface) {
  const std::unique_ptr<FigureScene> scene = layOutForExport(figure, size);
  parts_ = scene->parts();
  qsizetype missing = 0;
  bool isFlat = false;
  for (const auto& panel : scene->panels()) {
    missing += panel->missingLabels();
    targets_ << targetsIn(panel->geometry(), scale_);
    isFlat |= std::min(panel->area().width(), panel->area().height()) < 5 * usualTextPixels;
  }
  if (missing || isFlat) {
    warning_ =
        (isFlat ? "The charts have too little room" : QString("%1 of the labels have no room").arg(missing)) +
        ". Make the figure larger, or take one panel or fewer codecs.";
  }
  QPicture picture;
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  scene->render(&painter, scene->sceneRect(), scene->sceneRect());
  painter.end();
  picture_ = QByteArray(picture.data(), picture.size());
}

void Drawing::paint(QPaintDevice& device, double scale) const {
  QPicture picture;  // Playing moves a picture's read position, so each thread has its own.
  picture.setData(picture_.data(), picture_.size());
  QPainter painter(&device);
  painter.scale(scale, scale);
  painter.drawPicture(0, 0, picture);
}

QImage Drawing::toImage(double scale) const {
  QImage image(size_.pixels * scale, QImage::Format_RGB32);
  if (image.isNull())
    throw Error("out of memory for an image of {}×{}", size_.pixels.width(), size_.pixels.height());
  const auto setDpi = [&](double dpi) {
    image.setDotsPerMeterX(qRound(dpi * inchesPerMetre));
    image.setDotsPerMeterY(qRound(dpi * inchesPerMetre));
  };
  image.fill(background_);
  setDpi(pictureDpi());
  paint(image, scale_ * scale);
  setDpi(size_.dotsPerInch);
  return image;
}

QByteArray Drawing::toPng() const {
  QBuffer buffer;
  if (!toImage().save(&buffer, "PNG")) throw Error("the image could not be encoded");
  return buffer.data();
}

QByteArray Drawing::toSvg() const {
  QBuffer buffer;
  QSvgGenerator svg;
  svg.setOutputDevice(&buffer);
  svg.setResolution(pictureDpi());
  svg.setSize(size_.pixels * (pictureDpi() / size_.dotsPerInch));
  svg.setViewBox(QRect(QPoint(), size_.pixels));
  svg.setTitle(title_.toHtmlEscaped());  // Qt 6.4 writes it as it is.
  svg.setDescription("Made with Packscope");
  paint(svg, scale_);
  // XML has no way to write these, and Qt passes them on.
  static const QRegularExpression forbidden(R"([\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}])");
  return QString::fromUtf8(buffer.data()).replace(forbidden, "?").toUtf8();
}

QByteArray Drawing::toPdf() const {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter pdf(&buffer);
  pdf.setTitle(title_);
  pdf.setCreator("Packscope");
  pdf.setResolution(pictureDpi());
  pdf.setPageSize(
      QPageSize(QSizeF(size_.pixels) / size_.dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paint(pdf, pictureToInches() * pictureDpi());
  return buffer.data();
}

void Drawing::save(const std::filesystem::path& path) const {
  checkFigurePath(path);
  const QString suffix = suffixOf(path);
  const QByteArray bytes = suffix == "png" ? toPng() : suffix == "svg" ? toSvg() : toPdf();
  writeFileAtomically(path, {bytes.data(), static_cast<size_t>(bytes.size())});
}

void checkFigurePath(const std::filesystem::path& path, std::string_view alternative) {
  if (!QStringList{"png", "svg", "pdf"}.contains(suffixOf(path))) {
    throw UsageError("{} must end in .png, .svg or .pdf{}", path.string(), alternative);
  }
}

}  // namespace packscope
