// Needs: PACKAGE libnetcdf-dev CONDA libnetcdf HEADER hdf5.h SUBFOLDER hdf5/serial LINK hdf5 netcdf
// Finds what the recipes write for an HDF5 or NetCDF file besides the chunks that they compress, by making
// the h5py recipe's copy in memory without those. Its items are that size as "hdf5", and as "zarr" if Zarr
// can hold the file.
#include <netcdf.h>

#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "readers/hdf5/handle.h"
#include "readers/hdf5_copy/zarr_tally.h"

namespace packscope {
namespace {

template <class Status>
Status checked(Status status) {
  if (status >= 0) return status;
  throw Error("it cannot be copied into a new HDF5 file: {}", hdf5::lastCause());
}

// The identifiers are many, and all go with the files.
class Copy {
 public:
  Copy(const std::string& path, Source& source) : source_(source) {
    const hid_t reading = kept(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_fapl_stdio(reading);
    const hid_t file = kept(H5Fopen(path.c_str(), H5F_ACC_RDONLY, reading));
    const hid_t root = kept(H5Gopen2(file, "/", H5P_DEFAULT));
    H5F_info2_t info;
    checked(H5Fget_info2(file, &info));
    checked(H5Pget_userblock(kept(H5Fget_create_plist(file)), &userBlock_));
    const hid_t access = kept(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_fapl_core(access, MiB, false);
    H5Pset_libver_bounds(access, info.super.version > 1 ? H5F_LIBVER_V18 : H5F_LIBVER_EARLIEST,
                         H5F_LIBVER_LATEST);
    copy_ = kept(H5Fcreate("copy", H5F_ACC_TRUNC, creationLike(root, H5P_FILE_CREATE), access));
    isNew(root, ".");
    copyObjects(root, kept(H5Gopen2(copy_, "/", H5P_DEFAULT)));
    for (const auto& [old, made] : objects_) copyAttributes(old, made);
    for (const auto& [old, made] : plain_) copyValues(old, made);
  }
  Copy(const Copy&) = delete;
  ~Copy() {
    for (auto id = ids_.rbegin(); id != ids_.rend(); ++id) H5Idec_ref(*id);
  }

  uint64_t bytes() const {
    constexpr uint64_t heapOfSources = 4 * KiB;
    checked(H5Fflush(copy_, H5F_SCOPE_GLOBAL));
    return userBlock_ + (hasVirtual_ ? heapOfSources : 0) + checked(H5Fget_file_image(copy_, nullptr, 0));
  }

  ZarrTally zarr;

 private:
  hid_t kept(hid_t id) { return ids_.emplace_back(checked(id)); }

  hid_t creationLike(hid_t group, hid_t kind) {
    const hid_t creation = kept(H5Pcreate(kind));
    H5Pset_obj_track_times(creation, false);
    if (isOrdered(group)) {
      H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
      H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    }
    return creation;
  }

  bool isOrdered(hid_t group) {
    unsigned flags = 0;
    checked(H5Pget_link_creation_order(kept(H5Gget_create_plist(group)), &flags));
    return flags != 0;
  }

  bool isNew(hid_t group, const char* name) {
    hobj_ref_t address = 0;
    checked(H5Rcreate(&address, group, name, H5R_OBJECT, -1));
    return addresses_.insert(address).second;
  }

  void copyObjects(hid_t old, hid_t made) {
    objects_.emplace_back(old, made);
    zarr.addGroup();
    using Links = std::vector<std::pair<std::string, H5L_info_t>>;
    Links links;
    const auto note = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* all) {
      static_cast<Links*>(all)->emplace_back(name, *link);
      return herr_t{0};
    };
    checked(H5Literate(old, isOrdered(old) ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr, note,
                       &links));
    for (const auto& [name, link] : links) {
      source_.keepAlive();
      if (link.type != H5L_TYPE_HARD) {
        zarr.addLinkOrType();
        // Only its length matters, so nothing leads to another file.
        checked(H5Lcreate_soft(std::string(link.u.val_size, 'x').c_str(), made, name.c_str(), H5P_DEFAULT,
                               H5P_DEFAULT));
      } else if (!isNew(old, name.c_str())) {
        zarr.addLinkOrType();
        checked(H5Lcreate_hard(made, ".", made, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
      } else {
        copyObject(kept(H5Oopen(old, name.c_str(), H5P_DEFAULT)), made, name.c_str());
      }
    }
  }

  void copyObject(hid_t old, hid_t group, const char* name) {
    if (H5Iget_type(old) == H5I_GROUP)
      return copyObjects(
          old, kept(H5Gcreate2(group, name, H5P_DEFAULT, creationLike(old, H5P_GROUP_CREATE), H5P_DEFAULT)));
    if (H5Iget_type(old) == H5I_DATASET) return copyDataset(old, group, name);
    zarr.addLinkOrType();
    checked(H5Tcommit2(group, name, objects_.emplace_back(old, kept(H5Tcopy(old))).second, H5P_DEFAULT,
                       H5P_DEFAULT, H5P_DEFAULT));
  }

  void copyDataset(hid_t old, hid_t group, const char* name) {
    hid_t layout = kept(H5Dget_create_plist(old));
    const hid_t type = kept(H5Tcopy(kept(H5Dget_type(old))));
    // Even asking for a virtual dataset's shape may open its sources.
    const bool isElsewhere = H5Pget_layout(layout) == H5D_VIRTUAL || H5Pget_external_count(layout) > 0;
    const hid_t space = kept(isElsewhere ? H5Screate(H5S_SCALAR) : H5Dget_space(old));
    hasVirtual_ |= H5Pget_layout(layout) == H5D_VIRTUAL;
    if (isElsewhere) layout = H5P_DEFAULT;
    const bool hasValues = !isElsewhere && H5Dget_storage_size(old) > 0;
    const int rank = H5Sget_simple_extent_ndims(space);
    const bool isCompressed = hasValues && rank > 0 && hdf5::isSelfContained(type) &&
                              H5Sget_simple_extent_npoints(space) * H5Tget_size(type) >= leastCompressedBytes;
    zarr.addDataset(type, space);
    if (isElsewhere) zarr.addLinkOrType();
    if (isCompressed) {
      if (H5Pget_nfilters(layout) > 0) H5Premove_filter(layout, H5Z_FILTER_ALL);
      H5Pset_chunk(layout, rank, std::vector<hsize_t>(rank, 1).data());
      H5Pset_alloc_time(layout, H5D_ALLOC_TIME_INCR);
      H5Pset_obj_track_times(layout, false);
      H5Pset_shuffle(layout);
      H5Pset_deflate(layout, 1);
    }
    const hid_t made = kept(H5Dcreate2(group, name, type, space, H5P_DEFAULT, layout, H5P_DEFAULT));
    objects_.emplace_back(old, made);
    if (hasValues && !isCompressed) plain_.emplace_back(old, made);
  }

  // `move` reads into the buffer, and writes from it.
  static void withBuffer(hid_t type, hid_t space, const std::function<void(void*, uint64_t count)>& move) {
    std::vector<uint8_t> values(
        arrayBytes({static_cast<uint64_t>(checked(H5Sget_simple_extent_npoints(space)))}, H5Tget_size(type)));
    if (values.empty()) return;
    move(values.data(), values.size() / H5Tget_size(type));
    H5Dvlen_reclaim(type, space, H5P_DEFAULT, values.data());
  }

  void copyValues(hid_t old, hid_t made) {
    source_.keepAlive();
    const hid_t type = kept(H5Dget_type(old));
    withBuffer(type, kept(H5Dget_space(old)), [&](void* values, uint64_t count) {
      checked(H5Dread(old, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
      zarr.addValues(type, count, values);
      checked(H5Dwrite(made, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    });
  }

  void copyAttributes(hid_t old, hid_t made) {
    source_.keepAlive();
    std::multimap<H5O_msg_crt_idx_t, std::string> names;
    const auto note = [](hid_t /*object*/, const char* name, const H5A_info_t* info, void* all) {
      static_cast<decltype(names)*>(all)->emplace(info->corder_valid ? info->corder : 0, name);
      return herr_t{0};
    };
    checked(H5Aiterate2(old, H5_INDEX_NAME, H5_ITER_INC, nullptr, note, &names));
    for (const auto& ordered : names) {
      const std::string& name = ordered.second;
      const size_t before = ids_.size();
      const hid_t attribute = kept(H5Aopen(old, name.c_str(), H5P_DEFAULT));
      const hid_t type = kept(H5Tcopy(kept(H5Aget_type(attribute))));
      const hid_t space = kept(H5Aget_space(attribute));
      const hid_t copy = kept(H5Acreate2(made, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
      withBuffer(type, space, [&](void* values, uint64_t count) {
        checked(H5Aread(attribute, type, values));
        zarr.addAttribute(name, type, count, values);
        checked(H5Awrite(copy, type, values));
      });
      for (; ids_.size() > before; ids_.pop_back()) H5Idec_ref(ids_.back());
    }
  }

  Source& source_;
  std::vector<hid_t> ids_;
  hid_t copy_ = -1;
  hsize_t userBlock_ = 0;
  bool hasVirtual_ = false;
  std::set<hobj_ref_t> addresses_;
  std::vector<std::pair<hid_t, hid_t>> objects_;
  std::vector<std::pair<hid_t, hid_t>> plain_;
};

void checkNetCdf(int status) {
  if (status != NC_NOERR) throw Error("it cannot be copied into NetCDF 4: {}", nc_strerror(status));
}

void copyAttributes(int old, int made, int variable) {
  int count = 0;
  checkNetCdf(nc_inq_varnatts(old, variable, &count));
  for (int i = 0; i < count; ++i) {
    std::array<char, NC_MAX_NAME + 1> name{};
    checkNetCdf(nc_inq_attname(old, variable, i, name.data()));
    checkNetCdf(nc_copy_att(old, variable, name.data(), made, variable));
  }
}

// As nccopy converts NetCDF 3, but of a large variable only the last value, in a chunk of its own.
void convertToNetCdf4(const std::string& from, const std::string& to) {
  int old = -1, made = -1, dimensions = 0, variables = 0, records = -1;
  checkNetCdf(nc_open(from.c_str(), NC_NOWRITE, &old));
  checkNetCdf(nc_create(to.c_str(), NC_NETCDF4, &made));
  checkNetCdf(nc_set_fill(made, NC_NOFILL, nullptr));
  checkNetCdf(nc_inq(old, &dimensions, &variables, nullptr, &records));
  std::array<char, NC_MAX_NAME + 1> name{};
  std::vector<size_t> lengths(dimensions);
  for (int i = 0; i < dimensions; ++i) {
    checkNetCdf(nc_inq_dim(old, i, name.data(), &lengths[i]));
    checkNetCdf(nc_def_dim(made, name.data(), i == records ? NC_UNLIMITED : lengths[i], nullptr));
  }
  copyAttributes(old, made, NC_GLOBAL);
  std::vector<Box> written;
  for (int i = 0, id = 0; i < variables; ++i) {
    std::array<int, NC_MAX_VAR_DIMS> axes{};
    nc_type type = NC_NAT;
    int rank = 0;
    size_t elementBytes = 0;
    checkNetCdf(nc_inq_var(old, i, name.data(), &type, &rank, axes.data(), nullptr));
    checkNetCdf(nc_inq_type(old, type, nullptr, &elementBytes));
    checkNetCdf(nc_def_var(made, name.data(), type, rank, axes.data(), &id));
    Box& box = written.emplace_back(Box::whole(Dimensions(rank)));
    for (int axis = 0; axis < rank; ++axis) box.size[axis] = lengths.at(axes[axis]);
    if (arrayBytes(box.size, elementBytes) >= leastCompressedBytes) {
      for (int axis = 0; axis < rank; ++axis) box.start[axis] = std::exchange(box.size[axis], 1) - 1;
      checkNetCdf(nc_def_var_chunking(made, id, NC_CHUNKED, box.size.data()));
    }
    copyAttributes(old, made, i);
  }
  const std::vector<uint8_t> zeros(leastCompressedBytes);
  for (int i = 0; i < variables; ++i)
    checkNetCdf(nc_put_vara(made, i, written[i].start.data(), written[i].size.data(), zeros.data()));
  checkNetCdf(nc_close(made));
  nc_close(old);
}

class Hdf5Copy : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    if (source.file.text(0, 3) != "CDF") return listCopiesOf(source.path());
    const TemporaryName converted;
    convertToNetCdf4(source.path(), converted.path);
    listCopiesOf(converted.path);
  }

 private:
  void listCopiesOf(const std::string& path) {
    const Copy copy(path, source);
    source.add(ListedItem::bytesAt("hdf5", 0, copy.bytes()));
    if (const std::optional<uint64_t> bytes = copy.zarr.bytes())
      source.add(ListedItem::bytesAt("zarr", 0, *bytes));
  }

  // netCDF writes only to a file with a name.
  struct TemporaryName {
    TemporaryName() { checked(Descriptor(mkstemp(path.data())).number()); }
    TemporaryName(const TemporaryName&) = delete;
    ~TemporaryName() { std::remove(path.c_str()); }
    std::string path = std::filesystem::temp_directory_path() / "packscope-XXXXXX";
  };
};

}  // namespace

PACKSCOPE_READER(Hdf5Copy)

}  // namespace packscope
