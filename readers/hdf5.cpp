// Needs: PACKAGE libhdf5-dev CONDA hdf5 HEADER hdf5.h SUBFOLDER hdf5/serial LINK hdf5
// HDF5, and NetCDF 4, which is written in it. Nothing that leads to another file is followed.
#include <cstring>
#include <map>

#include "readers/hdf5/attributes.h"
#include "readers/hdf5/chunks.h"
#include "readers/hdf5/filters.h"
#include "readers/support/conventions.h"
#include "readers/support/numpy_type.h"

namespace packscope {
namespace {

using namespace hdf5;

std::string memberName(hid_t type, unsigned index) {
  const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(type, index), H5free_memory);
  return name ? name.get() : "";
}

// h5py writes dates as opaque bytes, with NumPy's code as their tag.
NumpyType taggedTypeOf(hid_t type) {
  const std::unique_ptr<char, herr_t (*)(void*)> tag(
      H5Tget_class(type) == H5T_OPAQUE ? H5Tget_tag(type) : nullptr, H5free_memory);
  const std::string text = tag ? tag.get() : "";
  if (!text.starts_with("NUMPY:") || H5Tget_size(type) != 8 || text.find("8[") != 8) return {untyped};
  return numpyTypeOf(text.substr(6));
}

// h5py writes booleans as an enumeration, and complex numbers as a pair.
std::string typeNameOf(hid_t type) {
  const size_t bytes = H5Tget_size(type);
  const auto startsWith = [&](const char* name) {
    return H5Tget_nmembers(type) == 2 && memberName(type, 0) == name;
  };
  switch (H5Tget_class(type)) {
    case H5T_INTEGER: return typeOfKind(H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i', bytes);
    case H5T_BITFIELD: return typeOfKind('u', bytes);
    case H5T_FLOAT: return bytes == 2 && H5Tget_ebias(type) == 127 ? "bfloat16" : typeOfKind('f', bytes);
    case H5T_ENUM: return bytes == 1 && startsWith("FALSE") ? "bool" : typeNameOf(Handle(H5Tget_super(type)));
    case H5T_COMPOUND:
      return startsWith("r") && H5Tget_member_class(type, 0) == H5T_FLOAT ? typeOfKind('c', bytes) : untyped;
    default: return taggedTypeOf(type).name;
  }
}

// An element may be an array itself. Returns the type of its numbers, and appends its dimensions.
hid_t innermostOf(hid_t type, Dimensions& dimensions) {
  if (H5Tget_class(type) != H5T_ARRAY) return H5Tcopy(type);
  std::vector<hsize_t> sizes(checked(H5Tget_array_ndims(type)));
  checked(H5Tget_array_dims2(type, sizes.data()));
  dimensions.insert(dimensions.end(), sizes.begin(), sizes.end());
  return innermostOf(Handle(H5Tget_super(type)), dimensions);
}

// Empty unless it is one element that converts to `type`.
std::string fillAttributeOf(hid_t dataset, hid_t type) {
  if (H5Aexists(dataset, "_FillValue") <= 0) return {};
  const Handle attribute(H5Aopen(dataset, "_FillValue", H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) return {};
  std::string value(H5Tget_size(type), '\0');
  return H5Aread(attribute, type, value.data()) < 0 ? "" : value;
}

// What the library gives for places that were never written, if the writer chose it.
std::string fillPropertyOf(hid_t creation, hid_t type) {
  H5D_fill_value_t state = H5D_FILL_VALUE_UNDEFINED;
  if (H5Pfill_value_defined(creation, &state) < 0 || state != H5D_FILL_VALUE_USER_DEFINED) return {};
  std::string fill(H5Tget_size(type), '\0');
  return H5Pget_fill_value(creation, type, fill.data()) < 0 ? "" : fill;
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

// Any further dimensions of `box` are those of whole elements.
void readBox(hid_t dataset, hid_t type, const Box& box, void* into) {
  const Handle space(H5Dget_space(dataset));
  const std::vector<hsize_t> start(box.start.begin(), box.start.end());
  const std::vector<hsize_t> size(box.size.begin(), box.size.end());
  const int rank = H5Sget_simple_extent_ndims(space);
  if (rank > std::ssize(size)) throw Error("it changed while it was read");
  if (rank > 0)
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
  checked(
      H5Dread(dataset, type, Handle(H5Screate_simple(rank, size.data(), nullptr)), space, H5P_DEFAULT, into));
}

hid_t openFile(Source& source) {
  // The library refuses such a file, and with this driver does not say why.
  constexpr int openForWriting = 0b101;
  if (const std::string start = source.file.text(0, 12);
      start.starts_with("\x89HDF") && start[8] >= 3 && (start[11] & openForWriting))
    throw Error("it is being written, or its writer never closed it; 'h5clear -s' mends the second");
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  registerFilters();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_stdio(access);  // The usual driver resolves the path, which a temporary file does not have.
  H5Pset_cache(access, 0, 10007, 64 * MiB, 1);
  return checked(H5Fopen(source.path().c_str(), H5F_ACC_RDONLY, access));
}

class Hdf5 : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    const auto visit = [](hid_t /*root*/, const char* name, const H5L_info_t* link, void* self) {
      static_cast<Hdf5*>(self)->noteLink(name, *link);
      return herr_t{0};
    };
    checked(H5Lvisit(file_, H5_INDEX_NAME, H5_ITER_INC, visit, this));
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
    // The library takes kilobytes of memory for each chunk in one request.
    constexpr uint64_t mostChunks = 512;
    const Dimensions grid = item.grid();
    const Dimensions step = item.storedChunk.empty() ? grid
                                                     : joinedCells(grid, item.storedChunk,
                                                                   arrayBytes(item.storedChunk, mostChunks));
    std::vector<uint8_t> bytes;
    forEachCell(box, step, [&](const Dimensions& /*position*/, const Box& part) {
      Box whole = part;
      std::ranges::fill(std::span(whole.start).last(inner.size()), 0);
      std::ranges::copy(inner, std::span(whole.size).last(inner.size()).begin());
      bytes.assign(whole.count() * item.elementBytes, 0);  // What was never written may be left untouched.
      readBox(*dataset_, type, whole, bytes.data());
      copyPart(part, whole, bytes, box, into);
      source.keepAlive();
    });
  }

  uint64_t storedBytesOfChunk(const ListedItem& item, const Dimensions& position) override {
    return hdf5::storedBytesOfChunk(datasetOf(item), item.storedChunk, position);
  }

 private:
  hid_t datasetOf(const ListedItem& item) {
    if (std::exchange(openPath_, item.locator) != item.locator)
      dataset_.emplace(H5Dopen2(file_, item.locator.c_str(), H5P_DEFAULT));
    return *dataset_;
  }

  void noteLink(const char* name, const H5L_info_t& link) {
    if (link.type == H5L_TYPE_EXTERNAL) source.leaveOut(name, "it is a link to another file");
    uint64_t address = 0;  // Newer versions of the library have it at the start of a token.
    std::memcpy(&address, &link.u, sizeof address);
    if (link.type == H5L_TYPE_HARD && addresses_.try_emplace(address, paths_.size()).second)
      paths_.emplace_back(name);
    source.keepAlive();
  }

  void listDataset(hid_t dataset, const std::string& path) {
    const Handle creation(H5Dget_create_plist(dataset));
    // Even asking for a virtual dataset's shape may open its sources.
    if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0)
      return source.leaveOut(path, "its data lies in other files");
    const JsonHeader attributes = attributesOf(dataset);
    if (firstTextStartsWith(memberOf(attributes, "NAME"),
                            "This is a netCDF dimension but not a netCDF variable"))
      return;
    const Handle space(H5Dget_space(dataset));
    if (H5Sget_simple_extent_npoints(space) == 0) return;
    std::vector<hsize_t> sizes(checked(H5Sget_simple_extent_ndims(space)));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    const Handle type(H5Dget_type(dataset));
    Dimensions inner;
    const Handle number(innermostOf(type, inner));
    const auto withInner = [&] {
      Dimensions all(sizes.begin(), sizes.end());
      all.insert(all.end(), inner.begin(), inner.end());
      return all;
    };
    ListedItem item = ListedItem::array(path, typeNameOf(number), withInner(), H5Tget_size(number));
    if (constexpr std::string_view mark = "_nc4_non_coord_"; path.find(mark) != std::string::npos)
      item.name.erase(path.find(mark), mark.size());
    const bool isChunked = H5Pget_layout(creation) == H5D_CHUNKED;
    if (isChunked &&
        H5Pget_chunk(creation, static_cast<int>(sizes.size()), sizes.data()) != std::ssize(sizes))
      fail();
    item.setDecoded(path, filtersOf(creation, item.problem), isChunked ? withInner() : Dimensions());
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
      if (H5Tget_order(number) == H5T_ORDER_BE || taggedTypeOf(number).isBigEndian) item.setBigEndian();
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
  Conventions conventions_;
  bool isNetCdf_ = false;
};

}  // namespace

PACKSCOPE_READER(Hdf5)

}  // namespace packscope
