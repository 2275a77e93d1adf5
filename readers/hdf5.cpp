// Needs: PACKAGE libhdf5-dev CONDA hdf5 HEADER hdf5.h SUBFOLDER hdf5/serial LINK hdf5
// HDF5, and NetCDF 4, which is written in it. Nothing that leads to another file is followed.
#include <cstring>
#include <map>

#include "readers/hdf5/attributes.h"
#include "readers/hdf5/chunk_reader.h"
#include "readers/hdf5/chunks.h"
#include "readers/hdf5/datasets.h"
#include "readers/support/conventions.h"

namespace packscope {
namespace {

using namespace hdf5;

// Empty unless it is one element that converts to `type`.
std::string fillAttributeOf(hid_t dataset, hid_t type) {
  if (H5Aexists(dataset, "_FillValue") <= 0) return {};
  const Handle attribute(H5Aopen(dataset, "_FillValue", H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) return {};
  std::string value(H5Tget_size(type), '\0');
  return H5Aread(attribute, type, value.data()) < 0 ? "" : value;
}

void setFill(ListedItem& item, hid_t dataset, hid_t creation, hid_t type) {
  for (std::string fill : {fillAttributeOf(dataset, type), fillPropertyOf(creation, type)}) {
    const std::span bytes(reinterpret_cast<uint8_t*>(fill.data()), fill.size());
    swapWords(bytes, item.swappedWordBytes);
    if (item.fill.empty()) item.fill = fill;
    if (!fill.empty()) addMissing(item, valueOfElement(item.type, bytes.data()));
  }
}

bool firstTextStartsWith(const JsonHeader& attribute, std::string_view start) {
  return !attribute.empty() && attribute[0].is_string() && attribute[0].get<std::string>().starts_with(start);
}

class Hdf5 : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    for (const Link& link : linksOf(file_, true, source)) {
      if (link.type == H5L_TYPE_EXTERNAL) source.leaveOut(link.name, "it is a link to another file");
      if (link.type == H5L_TYPE_HARD && addresses_.try_emplace(link.address, paths_.size()).second)
        paths_.push_back(link.name);
    }
    hsize_t userBlock = 0;
    H5Pget_userblock(Handle(H5Fget_create_plist(file_)), &userBlock);
    if (userBlock > 0)
      source.listing.notes.push_back(
          fmt::format("left out: a user block of {} bytes", formatCount(userBlock)));
    const JsonHeader global = attributesOf(file_);
    isNetCdf_ = global.contains("_NCProperties") || global.contains("_nc3_strict");
    conventions_.noteReferences("", global);
    for (const std::string& path : paths_) {
      if (source.isOutOfTime(0,
                             static_cast<double>(&path - paths_.data()) / static_cast<double>(paths_.size())))
        continue;
      const Handle object(H5Oopen(file_, path.c_str(), H5P_DEFAULT));
      if (H5Iget_type(object) == H5I_DATASET) about("dataset", path, [&] { listDataset(object, path); });
      if (H5Iget_type(object) == H5I_GROUP) conventions_.noteReferences(path + '/', attributesOf(object));
    }
    conventions_.resolveReferences(source.listing.items);
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    const Handle type(H5Dget_type(datasetOf(item)));
    Dimensions inner;
    if (H5Tget_size(Handle(innermostOf(type, inner))) != item.elementBytes)
      throw Error("it changed while it was read");
    std::vector<uint8_t> bytes;
    const auto askLibrary = [&](const Box& part) {
      Box whole = part;
      std::ranges::fill(std::span(whole.start).last(inner.size()), 0);
      std::ranges::copy(inner, std::span(whole.size).last(inner.size()).begin());
      if (whole != box) bytes.resize(whole.count() * item.elementBytes);
      const std::span<uint8_t> room = whole == box ? into : bytes;
      std::memset(room.data(), 0, room.size());  // What was never written may be left untouched.
      readBox(*dataset_, type, whole, room.data());
      if (whole != box) copyPart(part, whole, bytes, box, into);
    };
    // The library takes kilobytes of memory for each chunk in one request.
    constexpr uint64_t mostChunks = 512;
    Dimensions step = item.storedChunk.empty() ? item.grid() : item.storedChunk;
    if (!item.storedChunk.empty() && !chunks_->isOfUse())
      step = joinedCells(item.grid(), step, arrayBytes(step, mostChunks));
    forEachCell(box, step, [&](const Dimensions& position, const Box& part) {
      if (!chunks_->isOfUse() || !chunks_->read(position, part, box, into)) askLibrary(part);
      source.keepAlive();
    });
  }

  uint64_t storedBytesOfChunk(const ListedItem& item, const Dimensions& position) override {
    return hdf5::storedBytesOfChunk(datasetOf(item), item.storedChunk, position);
  }

 private:
  hid_t datasetOf(const ListedItem& item) {
    if (openPath_ != item.locator) {
      openPath_.clear();
      dataset_.emplace(H5Dopen2(file_, item.locator.c_str(), H5P_DEFAULT));
      chunks_.emplace(*dataset_, item, source.file.size());
      openPath_ = item.locator;
    }
    return *dataset_;
  }

  void listDataset(hid_t dataset, const std::string& path) {
    const Handle creation(H5Dget_create_plist(dataset));
    if (liesInOtherFiles(creation)) return source.leaveOut(path, "its data lies in other files");
    const JsonHeader attributes = attributesOf(dataset);
    if (firstTextStartsWith(memberOf(attributes, "NAME"),
                            "This is a netCDF dimension but not a netCDF variable"))
      return;
    const Handle space(H5Dget_space(dataset));
    if (H5Sget_simple_extent_npoints(space) == 0) return;
    const Handle type(H5Dget_type(dataset));
    Dimensions inner;
    const Handle number(innermostOf(type, inner));
    const auto withInner = [&](Dimensions sides) {
      sides.insert(sides.end(), inner.begin(), inner.end());
      return sides;
    };
    ListedItem item = ListedItem::array(itemNameOf(path), typeNameOf(number), withInner(sidesOf(space)),
                                        H5Tget_size(number));
    const Dimensions chunk = chunkOf(creation);
    if (!chunk.empty() && withInner(chunk).size() != item.dimensions.size()) fail();
    item.setDecoded(path, filtersOf(creation, item.problem), chunk.empty() ? chunk : withInner(chunk));
    item.storedBytes = H5Dget_storage_size(dataset);
    source.file.need(0, item.storedBytes);
    if (item.storedBytes == 0) {
      item.bytes = 0;
      return source.add(std::move(item));
    }
    // Then it needs no library, which takes longer to open a small dataset than to read it.
    if (const haddr_t place = H5Dget_offset(dataset);
        place != HADDR_UNDEF && item.type != untyped && item.storedBytes == item.bytes) {
      item.where = ListedItem::Where::InFile;
      item.offset = place;
      item.locator.clear();
    }
    if (!item.storedChunk.empty()) findWrittenChunks(dataset, item, source);
    if (item.type != untyped) {
      if (isBigEndian(number)) item.setBigEndian();
      if (inner.empty()) setFill(item, dataset, creation, type);
    } else if (H5Tis_variable_str(type) > 0 ||
               (H5Tget_class(type) == H5T_VLEN && isSelfContained(Handle(H5Tget_super(type))))) {
      if (item.problem.empty()) joinSequences(dataset, type, item);
    } else if (!isSelfContained(type)) {
      return source.leaveOut(path, "it holds references, or records with fields of varying length");
    }
    if ((isNetCdf_ || attributes.contains("DIMENSION_LIST")) && !attributes.contains("_FillValue"))
      addNetCdfDefaultFill(item);
    if (firstTextStartsWith(memberOf(attributes, "CLASS"), "DIMENSION_SCALE"))
      item.meaning.role = Meaning::Role::Coordinate;
    conventions_.describe(item, attributes);
    nameAxes(item, dataset, memberOf(attributes, "DIMENSION_LABELS"));
    source.add(std::move(item));
  }

  void nameAxes(ListedItem& item, hid_t dataset, const JsonHeader& labels) const {
    for (const uint64_t scale : scalesOf(dataset, item.dimensions.size()))
      item.axes.push_back(addresses_.contains(scale) ? axisAlong('/' + paths_[addresses_.at(scale)])
                                                     : ItemAxis());
    if (labels.size() != item.dimensions.size()) return;
    item.axes.resize(labels.size());
    for (size_t i = 0; i < labels.size(); ++i) {
      if (labels[i].is_string() && labels[i] != "")
        item.axes[i].name = validUtf8(labels[i].get<std::string>());
    }
  }

  // Texts and sequences of varying length, end to end.
  void joinSequences(hid_t dataset, hid_t type, ListedItem& item) {
    constexpr uint64_t mostSequences = 100'000'000;
    const bool isText = H5Tget_class(type) != H5T_VLEN;
    const size_t unit = isText ? 1 : H5Tget_size(Handle(H5Tget_super(type)));
    if (item.bytes / item.elementBytes > mostSequences)
      throw Error("it has more than the limit of {} texts", formatCount(mostSequences));
    const Dimensions step = joinedCells(item.grid(), Dimensions(item.grid().size(), 1), 4096);
    for (const Box& written : item.writtenBoxes()) {
      forEachCell(written, step, [&](const Dimensions& /*position*/, const Box& part) {
        std::vector<char*> texts(part.count());
        std::vector<hvl_t> sequences(part.count());
        readBox(dataset, type, part, isText ? static_cast<void*>(texts.data()) : sequences.data());
        std::string joined;
        for (size_t i = 0; i < texts.size(); ++i) {
          if (texts[i]) joined += texts[i];
          if (sequences[i].p)
            joined.append(static_cast<const char*>(sequences[i].p), sequences[i].len * unit);
          std::free(isText ? texts[i] : sequences[i].p);
        }
        source.spool(item, asBytes(joined));
      });
    }
    item.written.clear();
    item.elementBytes = 0;
    item.storedChunk.clear();
    item.storedBytes += item.bytes;  // They lie in a heap, which no filter touches.
  }

  Handle file_{openFile(source)};
  std::map<uint64_t, size_t> addresses_;  // Of each of `paths_`.
  std::vector<std::string> paths_;
  std::string openPath_;
  std::optional<Handle> dataset_;
  std::optional<ChunkReader> chunks_;
  Conventions conventions_;
  bool isNetCdf_ = false;
};

}  // namespace

PACKSCOPE_READER(Hdf5)

}  // namespace packscope
