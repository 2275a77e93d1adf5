#include "core/datasets/excerpt.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "core/datasets/dataset_builder.h"
#include "core/datasets/sample.h"

namespace packscope {
namespace {

// How a message's bytes lie. What a shape does not tell is 0.
struct Strides {
  explicit Strides(const Shape& shape) {
    if (shape.element == PACKSCOPE_UNTYPED) return;
    pixel = bytesOf(static_cast<packscope_element>(shape.element)) * std::max(shape.channels, 1U);
    row = pixel * shape.width;
    rowAxis =
        shape.array ? static_cast<int>(shape.array->dimension_count) - (shape.channels > 1 ? 3 : 2) : -1;
    if (rowAxis > 0) plane = row * shape.array->dimensions[rowAxis];
  }

  uint64_t pixel = 64;  // So that the numbers of a plain file stay whole.
  uint64_t row = 0;
  uint64_t plane = 0;
  int rowAxis = -1;
};

class ExcerptPlan {
 public:
  ExcerptPlan(const Dataset& dataset, uint64_t chunkBytes, uint64_t pieceBytes)
      : dataset_(dataset), chunkBytes_(chunkBytes), pieceBytes_(pieceBytes), cursor_(dataset.messages) {}

  void takePieceAt(uint64_t at) {
    at = std::max(at, takenTo_);
    for (uint64_t taken = 0; taken < pieceBytes_ && at < dataset_.measuredBytes;) {
      const Message& message = cursor_.moveTo(at);
      const uint64_t step = chunkBytes_ ? chunkBytes_ : message.bytes;
      const uint64_t start = (at - cursor_.start()) / step * step;
      const Extent chunk{cursor_.start() + start, std::min(step, message.bytes - start)};
      if (chunk.bytes > 2 * pieceBytes_) return taken == 0 ? takePartOf(chunk, at, message) : void();
      add(chunk, {chunk}, message, message.shape);
      taken += chunk.bytes;
      at = takenTo_ = chunk.end();
    }
  }

  std::vector<Extent> extents;
  std::vector<Message> messages;
  std::vector<size_t> sources;  // For each of those, the dataset's message.

 private:
  void takePartOf(const Extent& chunk, uint64_t at, const Message& message) {
    const Strides strides(message.shape);
    // Neighbours in the next plane are worth as much to some codecs as those in the next row.
    constexpr uint64_t depth = 8;
    const uint64_t rows = strides.row ? pieceBytes_ / depth / strides.row : 0;
    const bool takesBox =
        strides.plane > pieceBytes_ / 4 && rows >= 8 && chunk.bytes >= depth * strides.plane;
    const uint64_t unit = takesBox || !strides.row || strides.row > pieceBytes_
                              ? (takesBox ? strides.row : strides.pixel)
                          : strides.plane && strides.plane <= pieceBytes_ / 4 ? strides.plane
                                                                              : strides.row;
    const uint64_t bytes = takesBox ? rows * unit : pieceBytes_ / unit * unit;
    const uint64_t span = takesBox ? (depth - 1) * strides.plane + bytes : bytes;
    const uint64_t start = chunk.offset + std::min(at - chunk.offset, chunk.bytes - span) / unit * unit;
    std::vector<Extent> parts;
    for (uint64_t i = 0; i < (takesBox ? depth : 1); ++i) parts.push_back({start + i * strides.plane, bytes});
    if (!takesBox) return add(chunk, parts, message, message.shape);
    packscope_array thinner = *message.shape.array;
    thinner.dimensions[strides.rowAxis] = rows;
    add(chunk, parts, message, message.shape.in(thinner));
  }

  void add(const Extent& chunk, const std::vector<Extent>& parts, const Message& message,
           const Shape& shape) {
    if (std::exchange(lastChunk_, chunk.offset) != chunk.offset) {
      messages.push_back({0, shape});
      sources.push_back(&message - dataset_.messages.data());
    }
    for (const Extent& part : parts) {
      // The last pieces of a chunk are moved back to fit, and must not repeat each other.
      const uint64_t overlap =
          parts.size() == 1 && !extents.empty() && messages.back().bytes > 0
              ? std::min(extents.back().end() - std::min(extents.back().end(), part.offset), part.bytes)
              : 0;
      extents.push_back({part.offset + overlap, part.bytes - overlap});
      messages.back().bytes += extents.back().bytes;
    }
  }

  const Dataset& dataset_;
  uint64_t chunkBytes_;
  uint64_t pieceBytes_;
  MessageCursor cursor_;
  uint64_t takenTo_ = 0;
  uint64_t lastChunk_ = UINT64_MAX;
};

std::vector<DatasetItem> itemsOf(const Dataset& dataset, const std::vector<size_t>& sources) {
  std::vector<DatasetItem> items;
  auto source = sources.begin();
  uint64_t end = 0;
  for (const DatasetItem& item : dataset.items) {
    const auto next = std::lower_bound(source, sources.end(), end += item.messages);
    if (next != source) items.emplace_back(item).messages = next - std::exchange(source, next);
  }
  return items;
}

}  // namespace

uint64_t piecesInExcerpt(uint64_t bytes) { return std::clamp<uint64_t>(bytes / (8 * KiB), 4, 32); }

Dataset excerptOf(const Dataset& dataset, uint64_t chunkBytes, uint64_t bytes) {
  const uint64_t pieces = piecesInExcerpt(bytes);
  const uint64_t stride = dataset.measuredBytes / pieces;
  const uint64_t pieceBytes = bytes / pieces;
  ExcerptPlan plan(dataset, chunkBytes, pieceBytes);
  for (uint64_t i = 0; i < pieces; ++i) {
    // Uneven steps keep the pieces from falling in step with data that repeats.
    const double within = std::fmod(static_cast<double>(i + 1) * std::numbers::phi, 1.0);
    plan.takePieceAt(i * stride + static_cast<uint64_t>(within * static_cast<double>(stride - pieceBytes)));
  }
  uint64_t takenBytes = 0;
  for (const Extent& extent : plan.extents) takenBytes += extent.bytes;
  const uint64_t versions = dataset.base ? 2 : 1;
  DatasetBuilder builder(versions * takenBytes);
  for (uint64_t version = 0; version < versions; ++version) {
    for (const Extent& extent : plan.extents)
      dataset.read(version * dataset.measuredBytes + extent.offset, builder.append(extent.bytes));
  }
  builder.shrinkTo(takenBytes);
  Dataset excerpt = builder.finish(std::move(plan.messages), takenBytes);
  excerpt.name = dataset.name;
  excerpt.base = dataset.base;
  excerpt.items = itemsOf(dataset, plan.sources);
  return excerpt;
}

}  // namespace packscope
