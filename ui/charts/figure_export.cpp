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
#include "ui/charts/figure_scene.h"

namespace packscope {
namespace {

constexpr double pointsPerInch = 72;
constexpr double inchesPerMetre = 39.3701;

// Pixels of the export for each of the scene, whose usual text is 12 high.
double scaleOf(const Figure& figure, const ExportOptions& options) {
  if (options.fontPoints > 0) {
    // The scene stays of a size that can be laid out.
    return std::clamp(options.fontPoints / pointsPerInch * options.dotsPerInch / 12,
                      options.pixels.width() / 8000.0, std::max(options.pixels.width() / 100.0, 1.0));
  }
  const double room = std::sqrt(std::max(1.0, static_cast<double>(figure.plots.size()) / 2.5));
  return std::min(options.pixels.width() / 900.0, options.pixels.height() / 560.0) / room;
}

// A picture is played back in proportion to the device's resolution, so all get the picture's own.
int pictureDpi() { return QPicture().logicalDpiX(); }

QString suffixOf(const std::filesystem::path& path) { return QFileInfo(path.c_str()).suffix().toLower(); }

}  // namespace

Drawing::Drawing(const Figure& figure, const ExportOptions& options)
    : options_(options),
      scale_(scaleOf(figure, options)),
      title_(figure.title),
      background_(figure.theme.surface) {
  FigureScene scene(true);
  scene.setFigure(figure, QSizeF(options.pixels) / scale_);
  QPicture picture;
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  scene.render(&painter, scene.sceneRect(), scene.sceneRect());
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
  QImage image(options_.pixels * scale, QImage::Format_RGB32);
  if (image.isNull())
    throw Error("out of memory for an image of {}×{}", options_.pixels.width(), options_.pixels.height());
  const auto setDpi = [&](double dpi) {
    image.setDotsPerMeterX(qRound(dpi * inchesPerMetre));
    image.setDotsPerMeterY(qRound(dpi * inchesPerMetre));
  };
  image.fill(background_);
  setDpi(pictureDpi());
  paint(image, scale_ * scale);
  setDpi(options_.dotsPerInch);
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
  svg.setSize(options_.pixels * (pictureDpi() / options_.dotsPerInch));
  svg.setViewBox(QRect(QPoint(), options_.pixels));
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
      QPageSize(QSizeF(options_.pixels) / options_.dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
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

void checkFigurePath(const std::filesystem::path& path) {
  if (!QStringList{"png", "svg", "pdf"}.contains(suffixOf(path))) {
    throw UsageError("{} must end in .png, .svg or .pdf", path.string());
  }
}

QSize parseFigureSize(const QString& text) {
  const QRegularExpressionMatch match = QRegularExpression("^\\s*(\\d+)\\s*[xX×]\\s*(\\d+)\\s*$").match(text);
  const QSize size(match.captured(1).toInt(), match.captured(2).toInt());
  if (std::min(size.width(), size.height()) < smallestFigureSide ||
      std::max(size.width(), size.height()) > largestFigureSide) {
    throw UsageError("'{}' is not a size like 1600x1000, with sides from {} to {}", text.toStdString(),
                     smallestFigureSide, largestFigureSide);
  }
  return size;
}

}  // namespace packscope
