#include "ui/demo/portrait.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/datasets/data_kinds.h"
#include "core/datasets/dataset_builder.h"
#include "core/items/element_type.h"
#include "ui/charts/shades.h"
#include "ui/style/theme.h"

namespace packscope {
namespace {

constexpr QSize portraitSize(800, 540);
constexpr uint64_t shortestRow = 16;

// How the bytes of a message make rows. Where the data does not say, this is a guess, and only for the eye.
struct Raster {
  std::string type = "uint8";
  uint64_t channels = 1;
  uint64_t width = 0;
  uint64_t height = 0;  // Of a plane, if that is known.

  uint64_t pixelBytes() const { return bytesOfType(type) * channels; }
  bool isColour() const { return type == "uint8" && channels >= 3; }
};

std::vector<uint8_t> bytesAt(const Dataset& dataset, uint64_t offset, uint64_t most) {
  std::vector<uint8_t> bytes(std::min(most, dataset.measuredBytes - offset));
  dataset.read(offset, bytes);
  return bytes;
}

// Each value as its rank, from 0 to 1, so that neither outliers nor a wrongly guessed type hide the pattern.
std::vector<double> ranksOf(std::span<const uint8_t> bytes, const Raster& raster) {
  std::vector<double> values(bytes.size() / raster.pixelBytes());
  std::vector<double> sample;
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = valueOfElement(raster.type, &bytes[i * raster.pixelBytes()]);
    if (i % (values.size() / 2000 | 1) == 0 && !std::isnan(values[i])) sample.push_back(values[i]);
  }
  std::ranges::sort(sample);
  for (double& value : values) {
    value = static_cast<double>(std::ranges::lower_bound(sample, value) - sample.begin()) /
            static_cast<double>(sample.size() + 1);
  }
  return values;
}

// How much values differ from those `lag` places on.
double roughness(const std::vector<double>& values, size_t lag) {
  double sum = 0;
  const size_t step = values.size() / 3000 | 1;
  for (size_t i = 0; i < values.size() / 2 && i + lag < values.size(); i += step)
    sum += std::abs(values[i] - values[i + lag]);
  return sum;
}

// A row is like the one above it. 0 if no length stands out.
uint64_t guessRowLength(const std::vector<double>& values) {
  std::vector<double> byLag;
  for (size_t lag = shortestRow; lag < std::min<size_t>(values.size() / 2, 2050); ++lag)
    byLag.push_back(roughness(values, lag));
  const auto least = std::ranges::min_element(byLag);
  if (least == byLag.begin()) return 0;
  const double mean = std::reduce(byLag.begin(), byLag.end()) / static_cast<double>(byLag.size());
  if (*least >= 0.85 * mean) return 0;
  // It may be like one further up, too.
  const uint64_t best = shortestRow + (least - byLag.begin());
  for (uint64_t length = shortestRow + 1; length < best; ++length) {
    const double here = byLag[length - shortestRow];
    if (best % length == 0 && here < byLag[length - shortestRow - 1] && here < std::lerp(*least, mean, 0.1))
      return length;
  }
  return best;
}

Raster rasterOf(const Shape& shape, const std::vector<uint8_t>& piece) {
  Raster raster;
  if (shape.element == PACKSCOPE_UNTYPED) {
    if (const unsigned size = guessNumberBytes(datasetFromMemory("piece", piece, {{piece.size()}}))) {
      raster.type = typeOfKind('f', size);
    } else if (const std::vector<double> bytes(piece.begin(), piece.end());
               roughness(bytes, 3) < 0.9 * roughness(bytes, 1)) {
      raster.channels = 3;
    }
  } else {
    const auto element = static_cast<packscope_element>(shape.element);
    const bool isSigned = shape.array && shape.array->sign == PACKSCOPE_SIGNED;
    raster.type =
        isFloat(element) ? std::string(nameOf(element)) : typeOfKind(isSigned ? 'i' : 'u', bytesOf(element));
    raster.channels = std::max(shape.channels, 1U);
  }
  raster.width = shape.width >= shortestRow ? shape.width : guessRowLength(ranksOf(piece, raster));
  for (size_t i = 1; shape.array && i < shape.array->dimension_count; ++i) {
    if (shape.array->dimensions[i] == raster.width && shape.array->dimensions[i - 1] >= shortestRow)
      raster.height = shape.array->dimensions[i - 1];
  }
  if (raster.width == 0) raster.width = 96;
  return raster;
}

// So many rows from `offset`, with no more pixels than can be shown.
QImage imageOfRows(const Dataset& dataset, uint64_t offset, uint64_t rows, const Raster& raster) {
  const uint64_t width = std::min<uint64_t>(raster.width, portraitSize.width() / 2);
  const uint64_t height = std::min<uint64_t>(rows, portraitSize.height() / 2);
  const uint64_t rowBytes = raster.width * raster.pixelBytes();
  std::vector<uint8_t> pixels;
  for (uint64_t y = 0; y < height; ++y) {
    const std::vector<uint8_t> row = bytesAt(dataset, offset + y * rows / height * rowBytes, rowBytes);
    for (uint64_t x = 0; x < width; ++x) {
      const uint8_t* pixel = &row[x * raster.width / width * raster.pixelBytes()];
      pixels.insert(pixels.end(), pixel, pixel + (raster.isColour() ? 3 : raster.pixelBytes()));
    }
  }
  if (raster.isColour()) {
    return QImage(pixels.data(), static_cast<int>(width), static_cast<int>(height),
                  static_cast<qsizetype>(3 * width), QImage::Format_RGB888)
        .copy();
  }
  return Shades(ranksOf(pixels, raster), width, {0, 1}, Shades::Kind::Rising)
      .image({}, {}, Theme::dark())
      .pixels;
}

// Paints the plane in which `offset` lies, and returns how many bytes that stands for.
uint64_t paintPlane(QPainter& painter, const QRectF& box, const Dataset& dataset, uint64_t offset) {
  MessageCursor cursor(dataset.messages);
  const Message& message = cursor.moveTo(offset);
  constexpr uint64_t pieceBytes = 48 * KiB;  // Whole pixels of any size.
  const uint64_t within = offset - cursor.start();
  const uint64_t pieceStart = (std::max(within / pieceBytes, uint64_t{1}) - 1) * pieceBytes;
  Raster raster = rasterOf(message.shape, bytesAt(dataset, cursor.start() + pieceStart,
                                                  std::min(pieceBytes, message.bytes - pieceStart)));
  raster.width = std::min(raster.width, message.bytes / raster.pixelBytes());
  if (raster.width == 0) return 0;

  // A long, narrow strip, such as a batch of small pictures, is folded into columns.
  const uint64_t rowBytes = raster.width * raster.pixelBytes();
  const uint64_t allRows = message.bytes / rowBytes;
  const uint64_t columns = raster.height ? 1 : std::clamp<uint64_t>(96 / raster.width, 1, allRows);
  const uint64_t rows = std::clamp<uint64_t>(raster.height ? raster.height : columns * raster.width * 2 / 3,
                                             1, allRows / columns);
  const uint64_t planeBytes = columns * rows * rowBytes;
  const uint64_t start =
      cursor.start() + std::min(within / planeBytes, message.bytes / planeBytes - 1) * planeBytes;
  const double columnWidth = box.width() / static_cast<double>(columns);
  for (uint64_t i = 0; i < columns; ++i) {
    painter.drawImage(
        QRectF(box.left() + columnWidth * static_cast<double>(i), box.top(), columnWidth, box.height()),
        imageOfRows(dataset, start + i * rows * rowBytes, rows, raster));
  }
  return planeBytes;
}

// The first line that starts near each offset. None, unless they are all text.
QStringList linesAt(const Dataset& dataset, const std::vector<uint64_t>& offsets) {
  QStringList lines;
  for (const uint64_t offset : offsets) {
    const std::vector<uint8_t> bytes = bytesAt(dataset, offset, 4 * KiB);
    if (std::ranges::any_of(bytes, [](uint8_t byte) { return byte < '\t'; })) return {};
    const QString text = QString::fromUtf8(QByteArrayView(bytes));
    if (text.count(QChar::ReplacementCharacter) > 8 + text.size() / 10) return {};
    lines << text.mid(text.chopped(text.size() / 8).indexOf('\n') + 1, 200).simplified();
  }
  return lines;
}

// Evenly spread over the bytes of that direction.
std::vector<uint64_t> offsetsAlong(const Workload& workload, const Journey& journey, bool returning,
                                   size_t count) {
  std::vector<double> starts(workload.chunkBytes.size());
  std::exclusive_scan(workload.chunkBytes.begin(), workload.chunkBytes.end(), starts.begin(), 0.0);
  std::vector<uint64_t> offsets;
  const auto next = [&] {
    return (static_cast<double>(offsets.size()) + 0.5) / static_cast<double>(count) *
           journey.bytes.at(returning);
  };
  for (const Parcel& parcel : journey.parcels) {
    while (parcel.returning == returning && next() < parcel.bytesBefore + parcel.bytes)
      offsets.push_back(static_cast<uint64_t>(starts[parcel.firstChunk] + next() - parcel.bytesBefore));
  }
  return offsets;
}

}  // namespace

QImage portraitOf(const Dataset& dataset, const Workload& workload, const Journey& journey, bool returning) {
  if (journey.bytes.at(returning) == 0) return {};
  QImage portrait(portraitSize, QImage::Format_RGB32);
  QPainter painter(&portrait);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);

  constexpr int lineCount = 12;
  const QStringList lines = linesAt(dataset, offsetsAlong(workload, journey, returning, lineCount));
  painter.fillRect(portrait.rect(), lines.isEmpty() ? Theme::dark().window : Theme::light().window);
  painter.setFont(uiFont(32, QFont::Medium));
  painter.setPen(Theme::light().text);
  for (int i = 0; i < lines.size(); ++i)
    painter.drawText(14, 34 + i * portrait.height() / lineCount, lines[i]);
  if (!lines.isEmpty()) return portrait;

  // Four planes, unless one is most of the data.
  const std::vector<uint64_t> offsets = offsetsAlong(workload, journey, returning, 4);
  if (2 * paintPlane(painter, portrait.rect(), dataset, offsets[1]) > dataset.measuredBytes) return portrait;
  painter.fillRect(portrait.rect(), Theme::dark().window);
  constexpr int gap = 6;
  const QSize quarter = (portraitSize - QSize(gap, gap)) / 2;
  for (int i = 0; i < 4; ++i) {
    const QPoint corner(i % 2 * (quarter.width() + gap), i / 2 * (quarter.height() + gap));
    paintPlane(painter, QRect(corner, quarter), dataset, offsets[i]);
  }
  return portrait;
}

}  // namespace packscope
