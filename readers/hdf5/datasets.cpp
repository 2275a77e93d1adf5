#include "readers/hdf5/datasets.h"

#include <cstring>

#include "readers/hdf5/filters.h"
#include "readers/support/numpy_type.h"

namespace packscope::hdf5 {
namespace {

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

// HDF5 lets a float have any fields, and rounding such a one as IEEE's would wreck it.
std::string floatNameOf(hid_t type) {
  const size_t bytes = H5Tget_size(type);
  const size_t bias = H5Tget_ebias(type);
  if (H5Tget_precision(type) != 8 * bytes || H5Tget_order(type) == H5T_ORDER_VAX) return untyped;
  if (bytes == 2 && bias == 127) return "bfloat16";
  return bias == (bytes == 2 ? 15U : bytes == 4 ? 127U : 1023U) ? typeOfKind('f', bytes) : untyped;
}

hid_t spaceOfBox(hid_t inFile, const Box& box) {
  const std::vector<hsize_t> start(box.start.begin(), box.start.end());
  const std::vector<hsize_t> size(box.size.begin(), box.size.end());
  const int rank = H5Sget_simple_extent_ndims(inFile);
  if (rank > std::ssize(size)) throw Error("it changed while it was read");
  if (rank > 0)
    checked(H5Sselect_hyperslab(inFile, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
  return H5Screate_simple(rank, size.data(), nullptr);
}

}  // namespace

void prepareLibrary() {
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  registerFilters();
}

hid_t openFile(Source& source) {
  // The library refuses such a file, and with this driver does not say why.
  constexpr int openForWriting = 0b101;
  if (const std::string start = source.file.text(0, 12);
      start.starts_with("\x89HDF") && start[8] >= 3 && (start[11] & openForWriting))
    throw Error("it is being written, or its writer never closed it; 'h5clear -s' mends the second");
  prepareLibrary();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_stdio(access);  // The usual driver resolves the path, which a temporary file does not have.
  H5Pset_cache(access, 0, 10007, 64 * MiB, 1);
  return checked(H5Fopen(source.path().c_str(), H5F_ACC_RDONLY, access));
}

std::vector<Link> linksOf(hid_t group, bool isDeep, Source& source) {
  struct Found {
    Source& source;
    std::vector<Link> links{};
  } found{source};
  const auto note = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* data) {
    uint64_t address = 0;  // Newer versions of the library have it at the start of a token.
    std::memcpy(&address, &link->u, sizeof address);
    auto* all = static_cast<Found*>(data);
    all->links.push_back(
        {name, link->type, address, link->u.val_size, link->corder_valid ? link->corder : 0, link->cset});
    all->source.keepAlive();
    return herr_t{0};
  };
  checked(isDeep ? H5Lvisit(group, H5_INDEX_NAME, H5_ITER_INC, note, &found)
                 : H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, note, &found));
  return std::move(found.links);
}

std::string itemNameOf(std::string path) {
  if (constexpr std::string_view mark = "_nc4_non_coord_"; path.find(mark) != std::string::npos)
    path.erase(path.find(mark), mark.size());
  return path;
}

bool liesInOtherFiles(hid_t creation) {
  return H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0;
}

Dimensions sidesOf(hid_t space) {
  std::vector<hsize_t> sides(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, sides.data(), nullptr));
  return {sides.begin(), sides.end()};
}

Dimensions chunkOf(hid_t creation) {
  if (H5Pget_layout(creation) != H5D_CHUNKED) return {};
  hsize_t sides[H5S_MAX_RANK];
  return {sides, sides + checked(H5Pget_chunk(creation, H5S_MAX_RANK, sides))};
}

hid_t innermostOf(hid_t type, Dimensions& dimensions) {
  if (H5Tget_class(type) != H5T_ARRAY) return H5Tcopy(type);
  std::vector<hsize_t> sizes(checked(H5Tget_array_ndims(type)));
  checked(H5Tget_array_dims2(type, sizes.data()));
  dimensions.insert(dimensions.end(), sizes.begin(), sizes.end());
  return innermostOf(Handle(H5Tget_super(type)), dimensions);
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
    case H5T_FLOAT: return floatNameOf(type);
    case H5T_ENUM: return bytes == 1 && startsWith("FALSE") ? "bool" : typeNameOf(Handle(H5Tget_super(type)));
    case H5T_COMPOUND:
      return startsWith("r") && H5Tget_member_class(type, 0) == H5T_FLOAT ? typeOfKind('c', bytes) : untyped;
    default: return taggedTypeOf(type).name;
  }
}

bool isBigEndian(hid_t type) { return H5Tget_order(type) == H5T_ORDER_BE || taggedTypeOf(type).isBigEndian; }

std::string fillPropertyOf(hid_t creation, hid_t type) {
  H5D_fill_value_t state = H5D_FILL_VALUE_UNDEFINED;
  if (H5Pfill_value_defined(creation, &state) < 0 || state != H5D_FILL_VALUE_USER_DEFINED) return {};
  std::string fill(H5Tget_size(type), '\0');
  return H5Pget_fill_value(creation, type, fill.data()) < 0 ? "" : fill;
}

Selection::Selection(hid_t dataset, const Box& box)
    : inFile(H5Dget_space(dataset)), inMemory(spaceOfBox(inFile, box)) {}

void readBox(hid_t dataset, hid_t type, const Box& box, void* into) {
  const Selection selection(dataset, box);
  checked(H5Dread(dataset, type, selection.inMemory, selection.inFile, H5P_DEFAULT, into));
}

}  // namespace packscope::hdf5
