// Needs: PACKAGE libblosc-dev CONDA blosc HEADER blosc.h LINK blosc
// Zarr 2 and 3, for which no C library is packaged. Arrays arrive in C order.
#include "readers/support/conventions.h"
#include "readers/zarr/stored_array.h"

namespace packscope {
namespace {

class Zarr : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    Conventions conventions;
    for (const auto& [name, bytes] : source.folder) {
      if (!zarr::isMetadata(source, name)) continue;
      const std::string folder = zarr::folderOf(name);
      const JsonHeader metadata = jsonIn(name);
      const JsonHeader attributes = zarr::withPlainFill(
          name.ends_with("zarr.json") ? memberOf(metadata, "attributes") : jsonIn(folder + ".zattrs"));
      if (name.ends_with(".zgroup") || textOf(metadata, "node_type") == "group") {
        conventions.noteReferences(folder, attributes);
        continue;
      }
      turnTo(name, metadata);
      if (!array_) continue;
      ListedItem item = about("array", folder, [&] { return listArray(*array_); });
      conventions.describe(item, attributes, zarr::dimensionNamesIn(metadata, attributes));
      source.add(std::move(item));
    }
    conventions.resolveReferences(source.listing.items);
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    arrayOf(item).read(box, into);
  }

  uint64_t storedBytesOfChunk(const ListedItem& item, const Dimensions& position) override {
    return arrayOf(item).storedBytesAt(position);
  }

 private:
  // Null if there is no such file.
  JsonHeader jsonIn(const std::string& name) { return zarr::JsonFile(source, name).json; }

  void turnTo(const std::string& metadata, const JsonHeader& json) {
    metadata_ = metadata;
    folder_ = zarr::folderOf(metadata);
    array_.reset();
    if (std::optional<zarr::Array> array = about("file", metadata, [&] { return zarr::parseArray(json); }))
      array_.emplace(std::move(*array), folder_, source);
  }

  zarr::StoredArray& arrayOf(const ListedItem& item) {
    if (item.locator != metadata_) turnTo(item.locator, jsonIn(item.locator));
    if (!array_ || array_->shape != item.dimensions || array_->elementBytes != item.elementBytes)
      throw Error("it changed while it was read");
    return *array_;
  }

  ListedItem listArray(zarr::StoredArray& array) {
    if (array.elementBytes > largestStoredChunk) throw Error("its elements are larger than a chunk may be");
    ListedItem item =
        ListedItem::array(folder_.substr(0, folder_.size() - 1), array.type, array.shape, array.elementBytes);
    item.fill = array.fill;
    item.problem = array.problem;
    std::vector<std::string> filters;
    for (const zarr::Codec& codec : array.codecs) filters.push_back(codec.text());
    item.setDecoded(metadata_, filters, array.chunk);
    if (!array.shard.empty()) item.storedAs += " and shards of " + shapeText(array.shard);
    if (array.isBigEndian && bytesOfType(array.type) > 1) item.storedAs += ", big-endian";
    zarr::StoredArray::Written written = array.findWritten();
    item.storedBytes = written.storedBytes;
    if (array.elementBytes == 0) item.storedChunk.clear();
    if (!item.problem.empty()) {
      if (array.elementBytes == 0) item.bytes = std::max<uint64_t>(item.storedBytes, 1);
    } else if (written.numbers.empty()) {
      item.bytes = 0;
    } else if (array.elementBytes == 0) {
      joinTexts(array, std::move(written.numbers), item);
    } else if (!array.shape.empty()) {
      item.setWrittenChunks(std::move(written.numbers));
    }
    return item;
  }

  // End to end in C order, without the lengths and the padding. That takes a row of chunks at a time.
  void joinTexts(zarr::StoredArray& array, std::vector<uint64_t> chunks, ListedItem& item) {
    if (array.shape.empty()) return source.spool(item, asBytes(array.textsAt({})[0]));
    std::ranges::sort(chunks);
    const Dimensions across = cellsAcross(array.shape, array.chunk);
    std::vector<std::pair<uint64_t, std::string>> row;
    for (size_t i = 0; i < chunks.size(); ++i) {
      const Dimensions position = positionAt(chunks[i], across);
      const Box part = boxOfCells({position, Dimensions(position.size(), 1)}, array.shape, array.chunk);
      std::vector<std::string> texts = array.textsAt(position);
      forEachRun(part, {part.start, array.chunk}, Box::whole(array.shape),
                 [&](uint64_t from, uint64_t to, uint64_t count) {
                   for (uint64_t j = 0; j < count; ++j) row.emplace_back(to + j, std::move(texts[from + j]));
                 });
      if (i + 1 < chunks.size() && positionAt(chunks[i + 1], across)[0] == position[0]) continue;
      std::ranges::sort(row);
      std::string joined;
      for (const auto& [place, text] : std::exchange(row, {})) joined += text;
      source.spool(item, asBytes(joined));
    }
  }

  std::string metadata_;
  std::string folder_;
  std::optional<zarr::StoredArray> array_;
};

}  // namespace

PACKSCOPE_READER(Zarr)

}  // namespace packscope
