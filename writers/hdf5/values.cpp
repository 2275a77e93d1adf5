#include "writers/hdf5/values.h"

#include "readers/hdf5/chunks.h"
#include "readers/hdf5/datasets.h"
#include "writers/hdf5/output.h"

namespace packscope::hdf5 {
namespace {

// Room for the library to read into. It owns the texts and sequences that they then point to.
class Elements {
 public:
  Elements(hid_t type, hid_t space)
      : type_(type),
        space_(space),
        count_(checked(H5Sget_simple_extent_npoints(space))),
        bytes_(arrayBytes({count_}, H5Tget_size(type))) {}
  Elements(const Elements&) = delete;
  ~Elements() {
    if (mayPoint_) H5Dvlen_reclaim(type_, space_, H5P_DEFAULT, data());
  }

  uint8_t* data() { return bytes_.data(); }
  uint64_t count() const { return count_; }

  // Some versions of the library lose sequences within arrays of records, and do not say so.
  void checkAgainst(const std::function<herr_t(void* into)>& readBack) {
    if (!mayPoint_ || H5Tget_class(type_) == H5T_STRING) return;
    Elements stored(type_, space_);
    written(readBack(stored.data()));
    if (stored.joined() != joined())
      throw Error("HDF5 {}.{} garbles values of its type when it writes them", H5_VERS_MAJOR, H5_VERS_MINOR);
  }

 private:
  std::vector<uint8_t> joined() {
    std::vector<uint8_t> all;
    forEachField(type_, data(), count_, [&](hid_t /*type*/, std::span<uint8_t> values) {
      all.insert(all.end(), values.begin(), values.end());
    });
    return all;
  }

  hid_t type_;
  hid_t space_;
  uint64_t count_;
  std::vector<uint8_t> bytes_;
  bool mayPoint_ = !isSelfContained(type_);
};

using VisitPiece = std::function<void(const Dimensions& position, const Box& part)>;

// A piece is a chunk, if it has any.
void forEachPiece(hid_t dataset, bool isWrittenOnly, Source& source, const VisitPiece& visit) {
  const Handle space(H5Dget_space(dataset));
  if (H5Sget_simple_extent_npoints(space) <= 0) return;
  const Handle type(H5Dget_type(dataset));
  ListedItem item = ListedItem::array("", untyped, sidesOf(space), H5Tget_size(type));
  item.storedChunk = chunkOf(Handle(H5Dget_create_plist(dataset)));
  Dimensions piece = item.storedChunk;
  if (piece.empty()) {
    const uint64_t mostBytes =
        isSelfContained(type) ? 4 * MiB : 16 * KiB;  // What they point to has any size.
    piece =
        joinedCells(item.dimensions, Dimensions(item.dimensions.size(), 1), mostBytes / item.elementBytes);
  } else if (isWrittenOnly) {
    findWrittenChunks(dataset, item, source);
    if (!item.problem.empty()) throw Error("{}", item.problem);
  }
  if (item.bytes == 0) return;
  for (const Box& box :
       item.written.empty() ? std::vector{Box::whole(item.dimensions)} : item.writtenBoxes()) {
    forEachCell(box, piece, [&](const Dimensions& position, const Box& part) {
      visit(position, part);
      source.keepAlive();
    });
  }
}

void writePiece(hid_t dataset, hid_t type, const Box& part, const std::function<void(Elements&)>& fill) {
  const Selection selection(dataset, part);
  Elements elements(type, selection.inMemory);
  fill(elements);
  written(H5Dwrite(dataset, type, selection.inMemory, selection.inFile, H5P_DEFAULT, elements.data()));
  elements.checkAgainst([&](void* into) {
    return H5Dread(dataset, type, selection.inMemory, selection.inFile, H5P_DEFAULT, into);
  });
}

}  // namespace

void copyStoredChunks(hid_t old, hid_t made, Source& source) {
  const Dimensions shape = chunkOf(Handle(H5Dget_create_plist(old)));
  std::vector<uint8_t> buffer;
  forEachPiece(old, true, source, [&](const Dimensions& position, const Box& /*part*/) {
    const StoredChunk chunk = readStoredChunk(old, shape, position, source.file.size(), buffer);
    if (chunk.bytes.empty()) throw Error("it is damaged: a chunk is missing from its index");
    written(H5Dwrite_chunk(made, H5P_DEFAULT, chunk.skippedFilters, startOfChunk(shape, position).data(),
                           chunk.bytes.size(), chunk.bytes.data()));
  });
}

void copyElements(hid_t old, hid_t made, const Relinker& relinker, Source& source) {
  const Handle type(H5Dget_type(old));
  forEachPiece(old, true, source, [&](const Dimensions& /*position*/, const Box& part) {
    writePiece(made, type, part, [&](Elements& elements) {
      readBox(old, type, part, elements.data());
      relinker.relink(type, elements.data(), elements.count());
    });
  });
}

void copyAttributeValue(hid_t old, hid_t made, const Relinker& relinker) {
  const Handle type(H5Aget_type(old));
  const Handle space(H5Aget_space(old));
  if (H5Sget_simple_extent_npoints(space) == 0) return;
  Elements elements(type, space);
  checked(H5Aread(old, type, elements.data()));
  relinker.relink(type, elements.data(), elements.count());
  written(H5Awrite(made, type, elements.data()));
  elements.checkAgainst([&](void* into) { return H5Aread(made, type, into); });
}

void writeElements(hid_t dataset, const std::function<void(const Box&, uint8_t*)>& read, Source& source) {
  const Handle type(H5Dget_type(dataset));
  forEachPiece(dataset, false, source, [&](const Dimensions& /*position*/, const Box& part) {
    writePiece(dataset, type, part, [&](Elements& elements) { read(part, elements.data()); });
  });
}

}  // namespace packscope::hdf5
