#include "ui/demo/work.h"

#include <QFileInfo>
#include <QImageReader>
#include <QPainter>
#include <functional>

#include "core/analysis/suited_specs.h"
#include "core/base/error.h"
#include "core/datasets/loader.h"
#include "core/words/result_words.h"
#include "ui/support/text.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

QImage toImage(const Picture& picture) {
  constexpr int largestShown = 1200;
  const QImage image(picture.pixels.data(), picture.width, picture.height,
                     qsizetype{picture.width} * picture.channels,
                     picture.channels == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
  const QImage shown = image.convertToFormat(QImage::Format_RGB32);
  return std::max(image.width(), image.height()) > largestShown
             ? shown.scaled(largestShown, largestShown, Qt::KeepAspectRatio, Qt::SmoothTransformation)
             : shown;
}

QImage readImage(QImageReader& reader) {
  constexpr qint64 mostPixels = 25'000'000;
  const std::string path = reader.fileName().toStdString();
  reader.setAutoTransform(true);
  if (qint64{reader.size().width()} * reader.size().height() > mostPixels)
    throw Error("{} has more than the demo's limit of {} pixels", path, formatCount(mostPixels));
  QImage image = reader.read();
  if (image.isNull()) throw Error("cannot read the picture {}: {}", path, reader.errorString().toStdString());
  return image;
}

Picture toPicture(const QImage& given) {
  const bool isGray = given.isGrayscale();  // Three equal channels would flatter every codec.
  const QImage image = given.convertToFormat(isGray ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
  Picture picture{image.width(), image.height(), isGray ? 1 : 3};
  for (int y = 0; y < image.height(); ++y)
    picture.pixels.insert(picture.pixels.end(), image.scanLine(y),
                          image.scanLine(y) + qsizetype{picture.channels} * image.width());
  return picture;
}

}  // namespace

std::shared_ptr<const Workload> Work::workload() const {
  if (treatment != Treatment::Bulk) return job ? job->workload : nullptr;
  Dataset withoutCalls = *dataset;
  withoutCalls.calls.clear();
  return std::make_shared<const Workload>(workloadOf(withoutCalls, chunkBytes()));
}

std::vector<RowKey> Work::rows(const Catalog& catalog, unsigned threads, Ticked ticked) const {
  if (ticked.specs.empty() ||
      std::ranges::none_of(ticked.datasets, std::bind_front(isSameDataset, dataset))) {
    ticked.specs = suitedSpecs({{dataset}, ticked.chunkBytes}, catalog, SpecsFor::Chart);
    ticked.loss = {};
  }
  ViewInput input{.dataset = dataset, .ticked = std::move(ticked)};
  input.options.route.threads = threads;
  input.options.chunkBytes = chunkBytes();
  return viewCalled("transfer").rows(input);
}

bool Work::isOf(const Scene& scene) const {
  const bool applies = scene.treatment == Treatment::Bulk ? dataset->isTrace() : job != nullptr;
  return source == scene.source && treatment == (applies ? scene.treatment : Treatment::Usual);
}

std::vector<Work> pictureWorks(const std::filesystem::path& source) {
  const QFileInfo file(source.c_str());
  QImageReader reader(file.filePath());
  if (!file.isFile() || !reader.canRead()) return {};
  const Picture picture = toPicture(readImage(reader));
  const auto photo = std::ranges::find(bundledPhotos(), source.string(), &BundledPhoto::resource);
  const bool isBundled = photo != bundledPhotos().end();
  const QString name = isBundled ? photo->name : file.fileName();
  const QString what = isBundled ? QString("A photograph by ") + photo->credit : name;
  const QImage original = toImage(picture);
  std::vector<Work> works;
  for (const auto& [filter, filterName, outcome] : {std::tuple{Treatment::Usual, "pop art", "as pop art"},
                                                    {Treatment::Blur, "blur", "blurred"},
                                                    {Treatment::Grayscale, "grayscale", "in grayscale"}}) {
    const QString title = name + ", " + filterName;
    const Picture result = filtered(picture, filter);
    const auto job = std::make_shared<const PictureJob>(title.toStdString(), picture, result, filter);
    works.push_back({title,
                     what + QString(", %1×%2, goes to the GPU and comes back %3.")
                                .arg(picture.width)
                                .arg(picture.height)
                                .arg(outcome),
                     source,
                     job->dataset,
                     filter,
                     job,
                     {original, toImage(result)}});
  }
  return works;
}

std::vector<Work> datasetWorks(const DatasetPtr& dataset) {
  const QString title = qt(dataset->title);
  if (!dataset->isTrace())
    return {{title,
             title + qt(": " + (dataset->isSample() ? dataset->sampleText() : dataset->sizeText()) + '.'),
             dataset->source, dataset}};
  return {{title, title + qt(", recorded on a real GPU: " + dataset->sizeText() + '.' + gapsOf(*dataset)),
           dataset->source, dataset},
          {title + ", in bulk",
           title + qt(": its " + formatBytes(static_cast<double>(dataset->measuredBytes)) +
                      " as one upload." + gapsOf(*dataset)),
           dataset->source, dataset, Treatment::Bulk}};
}

std::vector<Work> readWorks(const std::filesystem::path& source) {
  if (std::vector<Work> works = pictureWorks(source); !works.empty()) return works;
  return datasetWorks(std::make_shared<const Dataset>(loadDataset(source, Reading::ofContents())));
}

QImage logoOf(const Booth& booth) {
  if (booth.logo.empty()) return {};
  QImageReader reader(booth.logo.c_str());
  QImage logo = readImage(reader).scaled(960, 240, Qt::KeepAspectRatio, Qt::SmoothTransformation);
  const QColor mean = logo.scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation).pixelColor(0, 0);
  if (!logo.hasAlphaChannel() || qGray(mean.rgb()) > 100) return logo;
  // It was made for paper, and would vanish on the dark stage.
  QImage onWhite(logo.size() + QSize(48, 48), QImage::Format_RGB32);
  onWhite.fill(Qt::white);
  QPainter(&onWhite).drawImage(24, 24, logo);
  return onWhite;
}

}  // namespace packscope
