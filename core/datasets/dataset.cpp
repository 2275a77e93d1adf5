#include "core/datasets/dataset.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {

std::string_view nameOf(CallKind kind) {
  return std::array{"h2d", "d2h", "launch", "sync"}.at(static_cast<size_t>(kind));
}

FilePlace Dataset::open() const { return copy ? copy->open() : FilePlace{InputFile(source).release()}; }

void Dataset::read(uint64_t offset, std::span<uint8_t> into) const {
  const FilePlace place = open();
  readAt(place.file, place.offset + offset, into, name);
}

bool Dataset::hasFloats() const {
  return std::ranges::any_of(messages, [](const Message& message) { return isFloat(message.shape.element); });
}

std::string Dataset::sampleText() const {
  return fmt::format("a {} {} {}",
                     measuredBytes % (measuredBytes < 10 * MiB && !isPreview() ? KiB : MiB) == 0
                         ? formatExactSize(measuredBytes)
                         : formatBytes(static_cast<double>(measuredBytes)),
                     isPreview() ? "preview of about" : "sample of",
                     formatBytes(static_cast<double>(totalBytes)));
}

std::string Dataset::sizeText() const {
  if (isSample()) return sampleText();
  std::string size = formatBytes(static_cast<double>(totalBytes));
  if (isTrace()) return size + " in " + counted(messages.size(), "transfer", "transfers");
  if (cutting.linesPerMessage == 1) return size + " in " + counted(messages.size(), "line", "lines");
  if (cutting.linesPerMessage) return size + " in " + counted(messages.size(), "batch", "batches");
  if (cutting.rewritesPages || cutting.writtenAs == FileFormat::Parquet)
    return size + " in " + counted(messages.size(), "page", "pages");
  if (!cutting.isWhole()) return size + " in " + counted(messages.size(), "chunk", "chunks");
  if (isOpened && items.size() > 1) return size + " in " + counted(items.size(), "item", "items");
  return messages.size() == 1 ? size : size + " in " + counted(messages.size(), "part", "parts");
}

std::string partInName(const Reading& reading, const std::string& item) {
  std::string part = reading.isEachAlone ? '/' + item : "";
  if (!reading.isEachAlone && !reading.regions.empty() && !reading.patterns.empty())
    part = '/' + firstFew(reading.patterns, ", ", 3);
  for (const Region& region : reading.regions) part += '[' + region.text() + ']';
  return part;
}

std::string nameOfInput(const Dataset& dataset, const Reading& reading) {
  const std::string part = partInName(reading, dataset.items.empty() ? "" : dataset.items[0].name);
  const std::string& name = dataset.inputName();
  return name.ends_with(part) ? name.substr(0, name.size() - part.size()) : name;
}

std::optional<std::string> changeSinceReading(const Dataset& dataset) {
  if (dataset.source.empty() || dataset.stamp == FileStamp()) return std::nullopt;
  const std::optional<FileStamp> now = stampOf(dataset.source);
  if (now == dataset.stamp) return std::nullopt;
  return fmt::format("{} {} after it was read; the results are for its bytes as they were",
                     dataset.source.string(),
                     !now                               ? "vanished"
                     : now->bytes < dataset.stamp.bytes ? "shrank"
                                                        : "changed");
}

std::string chunkText(uint64_t chunkBytes) { return chunkBytes ? formatExactSize(chunkBytes) : "whole"; }

uint64_t countChunks(uint64_t messageBytes, uint64_t chunkBytes) {
  if (messageBytes == 0) return 0;
  return chunkBytes ? (messageBytes - 1) / chunkBytes + 1 : 1;
}

uint64_t countChunks(const std::vector<Message>& messages, uint64_t chunkBytes) {
  uint64_t count = 0;
  for (const Message& message : messages) count += countChunks(message.bytes, chunkBytes);
  return count;
}

std::vector<Chunk> cutIntoChunks(const std::vector<Message>& messages, uint64_t chunkBytes) {
  std::vector<Chunk> chunks;
  chunks.reserve(countChunks(messages, chunkBytes));
  uint64_t offset = 0;
  for (const Message& message : messages) {
    for (const uint64_t end = offset + message.bytes; offset < end; offset += chunks.back().bytes) {
      chunks.push_back({offset, chunkBytes ? std::min(chunkBytes, end - offset) : message.bytes, &message});
    }
  }
  return chunks;
}

}  // namespace packscope
