#include "readers/zarr/stored_array.h"

#include "readers/zarr/texts.h"

namespace packscope::zarr {
namespace {

std::string decoded(std::string bytes, const std::vector<Codec>& codecs, uint64_t mostBytes,
                    uint64_t elementBytes) {
  // Between two steps there may be a checksum, or wider numbers.
  const uint64_t roomBytes = std::min(8 * mostBytes, 2 * largestStoredChunk) + KiB;
  for (auto codec = codecs.rbegin(); codec != codecs.rend(); ++codec)
    bytes = codec->decode(std::move(bytes), roomBytes, elementBytes);
  return bytes;
}

// Visits the elements of a transposed chunk with their places in C order and as they are stored.
void forEachTransposed(const Array& array, const auto& visit) {
  Dimensions strides(array.chunk.size());
  uint64_t count = 1;
  for (size_t i = strides.size(); i-- > 0; count *= array.chunk[array.order[i]])
    strides[array.order[i]] = count;
  Dimensions position(strides.size());
  for (uint64_t to = 0, from = 0; to < count; ++to) {
    visit(to, from);
    for (size_t i = strides.size(); i-- > 0; position[i] = 0) {
      from += strides[i];
      if (++position[i] < array.chunk[i]) break;
      from -= strides[i] * array.chunk[i];
    }
  }
}

}  // namespace

StoredArray::Written StoredArray::findWritten() {
  const Dimensions across = cellsAcross(shape, chunk);
  const Dimensions files = cellsAcross(shape, shard.empty() ? chunk : shard);
  Written written;
  for (auto file = std::ranges::lower_bound(source_.folder, folder_, {}, &reader_protocol::NamedSize::name);
       file != source_.folder.end() && file->name.starts_with(folder_); ++file) {
    const std::optional<Dimensions> position = positionOf(file->name.substr(folder_.size()));
    if (!position || !std::ranges::equal(*position, files, std::less())) continue;
    source_.keepAlive();
    if (shard.empty() || !problem.empty()) {
      written.numbers.push_back(indexAt(*position, across));
      written.storedBytes += file->bytes;
      continue;
    }
    const Dimensions ones(shape.size(), 1);
    uint64_t usedBytes = indexBytes();
    forEachCell(boxOfCells({*position, ones}, shape, shard), chunk, [&](const Dimensions& inner, const Box&) {
      const std::optional<Place> place = placeInShard(inner);
      if (place) written.numbers.push_back(indexAt(inner, across));
      usedBytes += place ? place->bytes : 0;
    });
    written.storedBytes += std::min(usedBytes, file->bytes);
  }
  return written;
}

uint64_t StoredArray::storedBytesAt(const Dimensions& position) {
  if (!shard.empty()) {
    const std::optional<Place> place = placeInShard(position);
    return place ? place->bytes + indexEntryBytes : 0;
  }
  const std::string name = folder_ + keyOf(position);
  const auto file = std::ranges::lower_bound(source_.folder, name, {}, &reader_protocol::NamedSize::name);
  return file != source_.folder.end() && file->name == name ? file->bytes : 0;
}

std::string StoredArray::elementsAt(const Dimensions& position) {
  const uint64_t expected = arrayBytes(chunk, elementBytes);
  std::optional<std::string> stored = decodedAt(position, expected);
  if (!stored) {
    std::string filled(expected, '\0');
    for (size_t i = 0; !fill.empty() && i < expected; i += fill.size()) fill.copy(&filled[i], fill.size());
    return filled;
  }
  if (stored->size() != expected) {
    throw Error("the chunk '{}' is cut short or damaged: it holds {} bytes, not {}", keyOf(position),
                formatCount(stored->size()), formatCount(expected));
  }
  swapWords({reinterpret_cast<uint8_t*>(stored->data()), stored->size()}, swappedWordBytes());
  if (order.empty()) return std::move(*stored);
  std::string bytes(expected, '\0');
  forEachTransposed(*this, [&](uint64_t to, uint64_t from) {
    std::memcpy(&bytes[to * elementBytes], &(*stored)[from * elementBytes], elementBytes);
  });
  return bytes;
}

void StoredArray::read(const Box& box, std::span<uint8_t> into) {
  std::string elements;
  readFromChunks(box, shape.empty() ? Dimensions{1} : chunk, into, [&](const Dimensions& position) {
    return asBytes(elements = elementsAt(shape.empty() ? Dimensions() : position));
  });
}

std::vector<std::string> StoredArray::textsAt(const Dimensions& position) {
  const std::string bytes = decodedAt(position, largestStoredChunk).value_or("");
  std::vector<std::string> stored =
      about("chunk", keyOf(position), [&] { return textsIn(textCodec, bytes, arrayBytes(chunk, 1)); });
  if (order.empty()) return stored;
  std::vector<std::string> texts(stored.size());
  forEachTransposed(*this, [&](uint64_t to, uint64_t from) { texts[to] = std::move(stored[from]); });
  return texts;
}

std::optional<std::string> StoredArray::decodedAt(const Dimensions& position, uint64_t mostBytes) {
  return about("chunk", keyOf(position), [&]() -> std::optional<std::string> {
    std::optional<std::string> stored;
    if (!shard.empty()) {
      if (const std::optional<Place> place = placeInShard(position))
        stored = shardFile_->text(place->offset, place->bytes);
    } else if (const std::optional<FileView> file = source_.open(folder_ + keyOf(position))) {
      stored = file->wholeText("it", 2 * largestStoredChunk);
    }
    source_.keepAlive();
    if (!stored) return std::nullopt;
    return decoded(std::move(*stored), codecs, mostBytes, elementBytes);
  });
}

std::optional<StoredArray::Place> StoredArray::placeInShard(Dimensions position) {
  const Dimensions across = cellsAcross(shard, chunk);
  if (const std::string key = keyOf(takeShardPosition(position, across));
      std::exchange(shardKey_, key) != key && (shardFile_ = source_.open(folder_ + key))) {
    const uint64_t entries = arrayBytes(across, indexEntryBytes);
    const uint64_t bytes = indexBytes();
    about("shard", key, [&] {
      shardFile_->need(0, std::max(entries, bytes));
      shardIndex_ = decoded(shardFile_->text(indexComesFirst ? 0 : shardFile_->size() - bytes, bytes),
                            indexCodecs, bytes, 8);
    });
    if (isIndexBigEndian) swapWords({reinterpret_cast<uint8_t*>(shardIndex_.data()), shardIndex_.size()}, 8);
  }
  if (!shardFile_) return std::nullopt;
  Place place{};
  std::memcpy(&place, &shardIndex_[indexAt(position, across) * indexEntryBytes], indexEntryBytes);
  return place.offset == UINT64_MAX ? std::nullopt : std::optional(place);
}

bool isMetadata(Source& source, const std::string& name) {
  const std::string folder = folderOf(name);
  if (name == folder + ".zarray") return !source.open(folder + "zarr.json");
  return name == folder + ".zgroup" || name == folder + "zarr.json";
}

JsonFile::JsonFile(Source& source, const std::string& name) {
  if (const std::optional<FileView> file = source.open(name))
    about("file", name, [&] { json = parseJsonObject(text = file->wholeText("it", largestMetadata), "it"); });
}

}  // namespace packscope::zarr
