// Needs: PACKAGE libblosc-dev CONDA blosc HEADER blosc.h LINK blosc bz2 lz4 lzma z zstd
// Zarr 2 and 3, for which no C library is packaged. Arrays arrive in C order, with the fill value where a
// chunk is absent.
#include <map>

#include "readers/support/conventions.h"
#include "readers/support/reader.h"
#include "readers/zarr/metadata.h"

namespace packscope {
namespace {

using zarr::Array;

constexpr uint64_t largestMetadata = 64 * MiB;

std::string decoded(std::string bytes, const std::vector<zarr::Codec>& codecs, uint64_t mostBytes,
                    const std::string& type) {
  constexpr uint64_t roomForChecksums = KiB;
  for (auto codec = codecs.rbegin(); codec != codecs.rend(); ++codec)
    bytes = codec->decode(std::move(bytes), mostBytes + roomForChecksums, type);
  return bytes;
}

std::string inCOrder(const std::string& stored, const Array& array) {
  Dimensions strides(array.chunk.size());
  uint64_t stride = array.elementBytes;
  for (size_t i = strides.size(); i-- > 0; stride *= array.chunk[array.order[i]])
    strides[array.order[i]] = stride;
  std::string bytes(stored.size(), '\0');
  Dimensions position(strides.size());
  for (uint64_t to = 0, from = 0; to < bytes.size(); to += array.elementBytes) {
    std::memcpy(&bytes[to], &stored[from], array.elementBytes);
    for (size_t i = strides.size(); i-- > 0; position[i] = 0) {
      from += strides[i];
      if (++position[i] < array.chunk[i]) break;
      from -= strides[i] * array.chunk[i];
    }
  }
  return bytes;
}

class Zarr : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    Conventions conventions;
    for (const auto& [name, bytes] : source.folder) {
      const std::string folder = name.substr(0, name.rfind('/') + 1);
      if (name != folder + ".zarray" && name != folder + ".zgroup" && name != folder + "zarr.json") continue;
      const JsonHeader metadata = jsonIn(name);
      const JsonHeader attributes = zarr::withPlainFill(
          name.ends_with("zarr.json") ? memberOf(metadata, "attributes") : jsonIn(folder + ".zattrs"));
      if (name.ends_with(".zgroup") || textOf(metadata, "node_type") == "group") {
        conventions.noteReferences(folder, attributes);
        continue;
      }
      turnTo(name);
      if (!array_) continue;
      ListedItem item = about("array", folder, [&] { return itemOf(*array_); });
      conventions.describe(item, attributes, zarr::dimensionNamesIn(metadata, attributes));
      source.add(std::move(item));
    }
    conventions.resolveReferences(source.listing.items);
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    turnTo(item.locator);
    if (!array_ || array_->shape != item.dimensions || array_->elementBytes != item.elementBytes)
      throw Error("it changed while it was read");
    std::string chunk;
    readFromChunks(box, item.dimensions.empty() ? Dimensions{1} : array_->chunk, into,
                   [&](const Dimensions& position) {
                     return asBytes(chunk = wholeChunk(item.dimensions.empty() ? Dimensions() : position));
                   });
  }

 private:
  // Null if there is no such file.
  JsonHeader jsonIn(const std::string& name) {
    const std::optional<FileView> file = source.open(name);
    return about("file", name, [&] {
      return file ? parseJsonObject(file->wholeText("it", largestMetadata), "it") : JsonHeader();
    });
  }

  void turnTo(const std::string& metadata) {
    if (std::exchange(metadata_, metadata) == metadata) return;
    folder_ = metadata.substr(0, metadata.rfind('/') + 1);
    const JsonHeader json = jsonIn(metadata);
    array_ = about("file", metadata, [&] { return zarr::parseArray(json); });
    shardKey_.clear();
  }

  ListedItem itemOf(const Array& array) {
    ListedItem item =
        ListedItem::array(folder_.substr(0, folder_.size() - 1), array.type, array.shape, array.elementBytes);
    item.fill = array.fill;
    item.problem = array.problem;
    std::vector<std::string> filters;
    for (const zarr::Codec& codec : array.codecs) filters.push_back(codec.text());
    item.setDecoded(metadata_, filters, array.chunk);
    if (!array.shard.empty()) item.storedAs += " and shards of " + shapeText(array.shard);
    if (array.isBigEndian && bytesOfType(array.type) > 1) item.storedAs += ", big-endian";
    if (array.elementBytes > largestStoredChunk) throw Error("its elements are larger than a chunk may be");
    item.storedBytes = 0;
    for (auto file = std::ranges::lower_bound(source.folder, folder_, {}, &reader_protocol::NamedSize::name);
         file != source.folder.end() && file->name.starts_with(folder_); ++file) {
      if (file->name.find_first_of("c0123456789", folder_.size()) == folder_.size())
        item.storedBytes += file->bytes;
    }
    if (array.elementBytes > 0) return item;
    // Texts of varying length have a size only once they are decoded.
    item.storedChunk.clear();
    if (!item.problem.empty()) {
      item.bytes = item.storedBytes;
      return item;
    }
    const Dimensions across = cellsAcross(array.shape, array.chunk);
    if (arrayBytes(across, 1) > mostItems)
      throw Error("its texts have more than the limit of {} chunks", formatCount(mostItems));
    for (uint64_t i = 0; i < arrayBytes(across, 1); ++i) {
      if (const auto bytes = chunkAt(positionAt(i, across), largestStoredChunk))
        source.spool(item, asBytes(*bytes));
    }
    return item;
  }

  std::string wholeChunk(const Dimensions& position) {
    const Array& array = *array_;
    const uint64_t expected = arrayBytes(array.chunk, array.elementBytes);
    std::optional<std::string> bytes = chunkAt(position, expected);
    if (!bytes) {
      std::string filled(expected, '\0');
      for (size_t i = 0; !array.fill.empty() && i < expected; i += array.fill.size())
        array.fill.copy(&filled[i], array.fill.size());
      return filled;
    }
    if (bytes->size() != expected) {
      throw Error("the chunk '{}' is cut short or damaged: it holds {} bytes, not {}", array.keyOf(position),
                  formatCount(bytes->size()), formatCount(expected));
    }
    const size_t word = bytesOfType(array.type) / (array.type.starts_with("complex") ? 2 : 1);
    if (array.isBigEndian) swapWords({reinterpret_cast<uint8_t*>(bytes->data()), bytes->size()}, word);
    return array.order.empty() ? std::move(*bytes) : inCOrder(*bytes, array);
  }

  std::optional<std::string> chunkAt(const Dimensions& position, uint64_t mostBytes) {
    return about("chunk", array_->keyOf(position), [&]() -> std::optional<std::string> {
      std::optional<std::string> stored;
      if (!array_->shard.empty()) {
        stored = storedInShard(position);
      } else if (const std::optional<FileView> file = source.open(folder_ + array_->keyOf(position))) {
        stored = file->wholeText("it", 2 * largestStoredChunk);
      }
      source.keepAlive();
      if (!stored) return std::nullopt;
      return decoded(std::move(*stored), array_->codecs, mostBytes, array_->type);
    });
  }

  // A shard's index has an offset and a length for each of its chunks.
  std::optional<std::string> storedInShard(Dimensions position) {
    const Dimensions across = cellsAcross(array_->shard, array_->chunk);
    Dimensions shard = position;
    for (size_t i = 0; i < shard.size(); ++i) {
      shard[i] /= across[i];
      position[i] %= across[i];
    }
    uint64_t entry[2];
    if (const std::string key = array_->keyOf(shard);
        std::exchange(shardKey_, key) != key && (shard_ = source.open(folder_ + key))) {
      const uint64_t entries = arrayBytes(across, sizeof entry);
      const uint64_t bytes = entries + 4 * array_->indexCodecs.size();
      shard_->need(0, std::max(entries, bytes));
      shardIndex_ = decoded(shard_->text(array_->indexComesFirst ? 0 : shard_->size() - bytes, bytes),
                            array_->indexCodecs, bytes, untyped);
    }
    if (!shard_) return std::nullopt;
    std::memcpy(entry, &shardIndex_[indexAt(position, across) * sizeof entry], sizeof entry);
    if (entry[0] == UINT64_MAX) return std::nullopt;
    return shard_->text(entry[0], entry[1]);
  }

  std::string metadata_;
  std::string folder_;
  std::optional<Array> array_;
  std::string shardKey_;
  std::optional<FileView> shard_;
  std::string shardIndex_;
};

}  // namespace

PACKSCOPE_READER(Zarr)

}  // namespace packscope
